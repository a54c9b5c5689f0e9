package dev.orrery.persistence.store;

import dev.orrery.persistence.database.Database;
import dev.orrery.persistence.database.RowChecksum;
import dev.orrery.persistence.database.SqlConnection;
import dev.orrery.persistence.database.SqlWork;
import dev.orrery.spi.storage.WorkFiles;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The tables {@code work_folders}, {@code work_files} and {@code work_parts}. */
record SqlWorkFiles(Database database) implements WorkFiles {
  private static final List<String> COLUMNS = List.of("folder", "id", "content");
  static final RowChecksum FILES = new RowChecksum("work_files", 2, COLUMNS);
  static final RowChecksum PARTS = new RowChecksum("work_parts", 2, COLUMNS);

  /** H2 holds what a transaction deletes in memory. */
  private static final int PARTS_AT_ONCE = 16;

  private static final String ADVANCE =
      "UPDATE work_folders SET revision = ? WHERE folder = ? AND revision = ?";

  @Override
  public Optional<String> revision(String folder) {
    return database.read(sql -> revision(folder, sql));
  }

  private static Optional<String> revision(String folder, SqlConnection sql) throws SQLException {
    return sql.first(
        "SELECT revision FROM work_folders WHERE folder = ?", row -> row.getString(1), folder);
  }

  @Override
  public Map<String, byte[]> records(String folder) {
    List<Map.Entry<String, byte[]>> rows =
        database.read(
            sql ->
                sql.list(
                    "SELECT * FROM work_files WHERE folder = ?",
                    FILES.checking(row -> Map.entry(row.getString("id"), row.getBytes("content"))),
                    folder));
    return rows.stream().collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  @Override
  public boolean commit(String folder, Optional<String> expected, String revision, Change change) {
    return database.writeDurably(
        sql -> {
          if (expected.isEmpty()
              ? !begin(folder, revision, sql)
              : !lock(folder, expected.get(), sql)) {
            return false;
          }
          for (String part : change.parts()) {
            if (!hasPart(folder, part, sql)) {
              return false;
            }
          }
          sql.update(ADVANCE, revision, folder, expected.orElse(revision));
          for (Set<String> ids : List.of(change.removed(), change.written().keySet())) {
            for (String id : ids) {
              sql.later("DELETE FROM work_files WHERE folder = ? AND id = ?", folder, id);
            }
          }
          sql.flush();
          for (Map.Entry<String, byte[]> file : change.written().entrySet()) {
            insert(FILES, folder, file, sql);
          }
          sql.flush();
          return true;
        });
  }

  private static boolean begin(String folder, String revision, SqlConnection sql)
      throws SQLException {
    return revision(folder, sql).isEmpty()
        && sql.update("INSERT INTO work_folders (folder, revision) VALUES (?, ?)", folder, revision)
            > 0;
  }

  /** Keeps other nodes from the folder until the transaction ends, if it has this revision. */
  private static boolean lock(String folder, String revision, SqlConnection sql)
      throws SQLException {
    return sql.update(ADVANCE, revision, folder, revision) > 0;
  }

  private static boolean hasPart(String folder, String id, SqlConnection sql) throws SQLException {
    return sql.number("SELECT COUNT(*) FROM work_parts WHERE folder = ? AND id = ?", folder, id)
        > 0;
  }

  private static void insert(
      RowChecksum table, String folder, Map.Entry<String, byte[]> row, SqlConnection sql)
      throws SQLException {
    sql.later(
        "INSERT INTO " + table.table() + " (folder, id, content, checksum) VALUES (?, ?, ?, ?)",
        folder,
        row.getKey(),
        row.getValue(),
        table.of(folder, row.getKey(), row.getValue()));
  }

  @Override
  public Set<String> partIds(String folder) {
    String query = "SELECT id FROM work_parts WHERE folder = ?";
    return Set.copyOf(database.read(sql -> sql.list(query, row -> row.getString(1), folder)));
  }

  @Override
  public Optional<byte[]> part(String folder, String id) {
    String query = "SELECT * FROM work_parts WHERE folder = ? AND id = ?";
    return database.read(
        sql -> sql.first(query, PARTS.checking(row -> row.getBytes("content")), folder, id));
  }

  @Override
  public void addParts(String folder, Map<String, byte[]> parts) {
    database.write(
        sql -> {
          for (Map.Entry<String, byte[]> part : parts.entrySet()) {
            if (!hasPart(folder, part.getKey(), sql)) {
              insert(PARTS, folder, part, sql);
            }
          }
          sql.flush();
          return true;
        });
  }

  @Override
  public void removeParts(String folder, String revision, Set<String> ids) {
    removeWhile(sql -> lock(folder, revision, sql), folder, List.copyOf(ids));
  }

  @Override
  public void remove(String folder) {
    database.write(
        sql ->
            sql.update("DELETE FROM work_folders WHERE folder = ?", folder)
                + sql.update("DELETE FROM work_files WHERE folder = ?", folder));
    removeWhile(sql -> true, folder, List.copyOf(partIds(folder)));
  }

  private void removeWhile(SqlWork<Boolean> allowed, String folder, List<String> ids) {
    for (int start = 0; start < ids.size(); start += PARTS_AT_ONCE) {
      List<String> some = ids.subList(start, Math.min(start + PARTS_AT_ONCE, ids.size()));
      database.write(
          sql -> {
            for (String id : allowed.run(sql) ? some : List.<String>of()) {
              sql.later("DELETE FROM work_parts WHERE folder = ? AND id = ?", folder, id);
            }
            sql.flush();
            return true;
          });
    }
  }
}
