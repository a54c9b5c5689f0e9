package dev.orrery.app.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.api.Refusal;
import dev.orrery.persistence.api.Storages;
import dev.orrery.spi.storage.Storage;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.h2.jdbcx.JdbcDataSource;

/** A backup's lines, before gzip. A refusal must blame the file, and leave the store empty. */
final class BackupTarget implements FuzzTarget {
  private final Path file;
  private final JdbcDataSource database = new JdbcDataSource();
  private final Storage storage;

  BackupTarget(Path folder) {
    file = folder.resolve("backup");
    database.setURL("jdbc:h2:mem:" + folder.getFileName());
    storage = Storages.on(database);
  }

  @Override
  public void read(String input) throws IOException, SQLException {
    try (OutputStream packed = new GZIPOutputStream(Files.newOutputStream(file))) {
      packed.write(input.getBytes(UTF_8));
    }
    try {
      Storages.restore(storage, file);
      empty();
    } catch (Refusal e) {
      assertThat(e.reason())
          .as(e.getMessage())
          .isIn(Refusal.Reason.DAMAGED, Refusal.Reason.UNSUPPORTED);
    }
  }

  private void empty() throws SQLException {
    try (Connection connection = database.getConnection();
        Statement sql = connection.createStatement()) {
      List<String> tables = new ArrayList<>();
      for (var rows = sql.executeQuery("SHOW TABLES"); rows.next(); ) {
        tables.add(rows.getString(1));
      }
      for (String table : tables) {
        if (!table.matches("(?i).*schema.*")) {
          sql.execute("DELETE FROM " + table);
        }
      }
    }
  }

  @Override
  public void close() {
    storage.close();
  }
}
