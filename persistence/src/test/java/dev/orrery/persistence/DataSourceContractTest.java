package dev.orrery.persistence;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.persistence.api.Storages;
import dev.orrery.spi.storage.Storage;
import java.nio.file.Path;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataSourceContractTest extends StorageContract {
  @TempDir Path folder;

  @Override
  Storage open(String name) {
    return Storages.on(source(name + ";WRITE_DELAY=0"));
  }

  private JdbcDataSource source(String nameAndSettings) {
    JdbcDataSource source = new JdbcDataSource();
    source.setURL("jdbc:h2:file:" + folder + "/" + nameAndSettings);
    return source;
  }

  @Test
  void aDatabaseThatWouldLoseEventsIsRefused() {
    assertThatThrownBy(() -> Storages.on(source("lazy"))).hasMessageContaining("WRITE_DELAY=0");
  }
}
