package dev.orrery.persistence.backup;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.persistence.store.SchemaMigrator;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The form of a backup: gzip around lines of JSON. A line that names a table and its columns heads
 * that table's rows.
 */
final class BackupFile {
  /** Snapshots are only a cache, and the schema's version stands in the first line. */
  static final List<String> TABLES =
      List.of(
          "event_journal",
          "removed_seals",
          "blob_parts",
          "released_blobs",
          "blueprints",
          "deployments",
          "executions",
          "dependencies",
          "log_lines",
          "data_keys",
          "secrets",
          "documents",
          "work_folders",
          "work_files",
          "work_parts",
          "counters");

  static final Value HEAD = firstLineOf(SchemaMigrator.VERSION);
  static final Value END = Value.Dict.EMPTY.with("end", Value.of(true));

  /** How often one folder was closed says nothing about another store. */
  static String rowsOf(String table) {
    return table.equals("counters") ? "counters WHERE name <> 'closings'" : table;
  }

  private BackupFile() {}

  static Value firstLineOf(long schema) {
    return Value.Dict.EMPTY.with("orrery-backup", Value.of(1)).with("schema", Value.of(schema));
  }

  static Value headOf(String table, ResultSetMetaData columns) throws SQLException {
    return Value.Dict.EMPTY
        .with("table", Value.of(table))
        .with("columns", new Value.Items(namesOf(columns)));
  }

  static List<Value> namesOf(ResultSetMetaData columns) throws SQLException {
    List<Value> names = new ArrayList<>();
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      names.add(Value.of(columns.getColumnName(i).toLowerCase(Locale.ROOT)));
    }
    return names;
  }

  /** Bytes stand in a list of their own, in Base64. */
  static Value cellOf(@Nullable Object stored) {
    if (stored instanceof byte[] bytes) {
      return new Value.Items(List.of(Value.of(Base64.getEncoder().encodeToString(bytes))));
    }
    if (stored instanceof Number number) {
      return Value.of(number.longValue());
    }
    if (stored instanceof Boolean flag) {
      return Value.of(flag);
    }
    return stored == null ? Value.none() : Value.of((String) stored);
  }

  static @Nullable Object storedOf(Value cell) {
    if (cell instanceof Value.Items bytes) {
      return Base64.getDecoder().decode(bytes.values().get(0).display());
    }
    if (cell instanceof Value.Int number) {
      return number.value().longValueExact();
    }
    if (cell instanceof Value.Bool flag) {
      return flag.value();
    }
    return cell instanceof Value.Null ? null : cell.display();
  }
}
