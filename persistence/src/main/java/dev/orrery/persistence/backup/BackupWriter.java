package dev.orrery.persistence.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.support.DraftFile;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.persistence.database.Database;
import dev.orrery.persistence.database.SqlConnection;
import dev.orrery.persistence.store.StoredRows;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.zip.GZIPOutputStream;

/** Writes all tables as one transaction sees them, while others go on writing. */
public final class BackupWriter {
  private static final int ROWS_AT_ONCE = 200;

  /** The tables whose rows are large, each with the two columns of its key. */
  private static final Map<String, List<String>> LARGE =
      Map.of("blob_parts", List.of("digest", "part"), "work_parts", List.of("folder", "id"));

  private BackupWriter() {}

  /** The file appears whole or not at all, readable by its owner only. A damaged row stops it. */
  public static void write(Database database, Path file) {
    try (DraftFile draft = DraftFile.of(file)) {
      database.onOwnConnection(sql -> dump(sql, draft.path()));
      draft.publish();
      DraftFile.syncFolderOf(file);
    } catch (IOException e) {
      throw unwritable(file, e);
    }
  }

  private static boolean dump(SqlConnection sql, Path file) throws SQLException {
    Connection connection = sql.connection();
    connection.setTransactionIsolation(Connection.TRANSACTION_SERIALIZABLE);
    connection.setAutoCommit(false);
    try (FileOutputStream raw = new FileOutputStream(file.toFile());
        GZIPOutputStream packed = new GZIPOutputStream(raw, 1 << 16);
        Statement query = connection.createStatement()) {
      query.setFetchSize(ROWS_AT_ONCE);
      put(BackupFile.HEAD, packed);
      for (String table : BackupFile.TABLES) {
        boolean large = LARGE.containsKey(table);
        try (ResultSet rows =
            query.executeQuery(
                "SELECT * FROM " + BackupFile.rowsOf(table) + (large ? " LIMIT 0" : ""))) {
          put(BackupFile.headOf(table, rows.getMetaData()), packed);
          while (rows.next()) {
            put(rowOf(table, rows), packed);
          }
        }
        if (large) {
          dumpParts(table, query, sql, packed);
        }
      }
      // PostgreSQL ends a session that idles in a transaction, and a sync can be slow.
      connection.commit();
      put(BackupFile.END, packed);
      packed.finish();
      raw.getFD().sync();
      return true;
    } catch (IOException e) {
      throw unwritable(file, e);
    } finally {
      connection.rollback();
    }
  }

  /** Each by its key, since H2 holds the rows of a result in memory. */
  private static void dumpParts(String table, Statement query, SqlConnection sql, OutputStream out)
      throws SQLException, IOException {
    List<String> key = Objects.requireNonNull(LARGE.get(table));
    String one =
        "SELECT * FROM %s WHERE %s = ? AND %s = ?".formatted(table, key.get(0), key.get(1));
    try (ResultSet keys =
        query.executeQuery("SELECT " + String.join(", ", key) + " FROM " + table)) {
      while (keys.next()) {
        Optional<Value> found =
            sql.first(one, row -> rowOf(table, row), keys.getObject(1), keys.getObject(2));
        put(found.orElseThrow(), out);
      }
    }
  }

  private static Value rowOf(String table, ResultSet row) throws SQLException {
    StoredRows.verify(table, row);
    List<Value> cells = new ArrayList<>();
    for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
      cells.add(BackupFile.cellOf(row.getObject(i)));
    }
    return new Value.Items(cells);
  }

  private static void put(Value line, OutputStream out) throws IOException {
    out.write((ValueJson.write(line) + "\n").getBytes(UTF_8));
  }

  private static Refusal unwritable(Path file, IOException cause) {
    return new Refusal(
        Refusal.Reason.UNAVAILABLE, "cannot write %s (%s)".formatted(file, cause), cause);
  }
}
