package dev.orrery.persistence.store;

import dev.orrery.persistence.database.RowChecksum;
import dev.orrery.persistence.database.SqlConnection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table that holds one record in each row, under the column {@code id}.
 *
 * @param order the column that lists are sorted by
 * @param columns all but the id
 */
record RecordTable<T>(
    String name,
    String order,
    Function<T, String> id,
    List<Column<T>> columns,
    SqlConnection.RowReader<T> reader) {

  /** A column, and how to get its value from a record. An empty {@link Optional} is null. */
  record Column<T>(String name, Function<T, Object> value) {
    @Nullable Object of(T item) {
      Object found = value.apply(item);
      return found instanceof Optional<?> optional ? optional.orElse(null) : found;
    }
  }

  RowChecksum checksum() {
    return new RowChecksum(
        name, 1, Stream.concat(Stream.of("id"), columns.stream().map(Column::name)).toList());
  }

  private SqlConnection.RowReader<T> checked() {
    return checksum().checking(reader);
  }

  Optional<T> find(String key, SqlConnection sql) throws SQLException {
    return sql.first("SELECT * FROM " + name + " WHERE id = ?", checked(), key);
  }

  List<T> all(SqlConnection sql) throws SQLException {
    return sql.list("SELECT * FROM " + name + " ORDER BY " + order, checked());
  }

  List<T> where(String column, Object value, SqlConnection sql) throws SQLException {
    return sql.list(
        "SELECT * FROM " + name + " WHERE " + column + " = ? ORDER BY " + order, checked(), value);
  }

  /** Returns false if the id is taken. */
  boolean add(T item, SqlConnection sql) throws SQLException {
    return find(id.apply(item), sql).isEmpty() && insert(item, sql);
  }

  /**
   * It always changes a row, and says so. An item that is replaced keeps its place in the order.
   */
  boolean put(T item, SqlConnection sql) throws SQLException {
    String update =
        "UPDATE " + name + " SET " + columnNames(" = ?, ") + " = ?, checksum = ? WHERE id = ?";
    return sql.update(update, valuesThenId(item)) > 0 || insert(item, sql);
  }

  /** Returns whether there was any such row. */
  boolean remove(String column, String value, SqlConnection sql) throws SQLException {
    return sql.update("DELETE FROM " + name + " WHERE " + column + " = ?", value) > 0;
  }

  private boolean insert(T item, SqlConnection sql) throws SQLException {
    String marks = String.join(", ", Collections.nCopies(columns.size() + 2, "?"));
    String insert =
        "INSERT INTO " + name + " (" + columnNames(", ") + ", checksum, id) VALUES (" + marks + ")";
    return sql.update(insert, valuesThenId(item)) > 0;
  }

  private String columnNames(String separator) {
    return String.join(separator, columns.stream().map(Column::name).toList());
  }

  /** The checksum stands between them. */
  private Object[] valuesThenId(T item) {
    List<@Nullable Object> values = new ArrayList<>(List.of(id.apply(item)));
    columns.forEach(column -> values.add(column.of(item)));
    values.add(checksum().of(values.toArray()));
    Collections.rotate(values, -1);
    return values.toArray();
  }
}
