package dev.orrery.persistence;

import dev.orrery.spi.storage.Storage;
import org.junit.jupiter.api.extension.RegisterExtension;

class PostgresArchiveTest extends ArchiveContract {
  @RegisterExtension static final PostgresServer POSTGRES = new PostgresServer();

  private final String url = POSTGRES.newDatabase();

  @Override
  Storage open() {
    return PostgresServer.open(url);
  }
}
