package dev.orrery.persistence.folder;

import dev.orrery.persistence.database.SqlConnection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;

/** Decides whether to copy what is live in the database file to a new one. */
final class FileCompaction {
  private static final long SMALLEST_BYTES = 4 << 20;

  /** The copy takes time by what is live, so it waits until most of the file is not. */
  private static final int LIVE_PERCENT = 25;

  private FileCompaction() {}

  static boolean pays(Path file, SqlConnection sql) throws IOException, SQLException {
    long size = Files.size(file);
    if (size < SMALLEST_BYTES) {
      return false;
    }
    long livePercent = percent("FILL_RATE", sql) * percent("CHUNKS_FILL_RATE", sql) / 100;
    return livePercent < LIVE_PERCENT && Files.getFileStore(file).getUsableSpace() > size;
  }

  private static long percent(String name, SqlConnection sql) throws SQLException {
    return sql.number(
        "SELECT SETTING_VALUE FROM INFORMATION_SCHEMA.SETTINGS WHERE SETTING_NAME = ?",
        "info." + name);
  }
}
