package dev.orrery.persistence.folder;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import dev.orrery.dsl.api.support.DraftFile;
import dev.orrery.persistence.database.SqlConnection;
import dev.orrery.persistence.store.SchemaMigrator;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;

/**
 * Migrates a copy of a closed database file, which then replaces it in one step. H2 changes a table
 * by dropping it for a new one, so a crash in the middle of that could lose it.
 */
final class FileMigration {
  private FileMigration() {}

  static void run(Path file, String store) throws IOException, SQLException {
    Path copy = file.resolveSibling("migrating.mv.db");
    try (DraftFile draft = new DraftFile(copy, file)) {
      Files.copy(file, copy, REPLACE_EXISTING, COPY_ATTRIBUTES);
      try (SqlConnection sql =
          new SqlConnection(new H2Internals(file.resolveSibling("migrating")).open())) {
        SchemaMigrator.migrate(sql, store, script -> script);
        // This writes every chunk anew, and so with its checksum.
        sql.execute("SHUTDOWN COMPACT");
      }
      try (FileChannel written = FileChannel.open(copy)) {
        written.force(true);
      }
      draft.publish();
    }
  }
}
