package dev.orrery.persistence.list;

import dev.orrery.api.list.Condition;
import dev.orrery.persistence.database.SqlConnection;
import dev.orrery.spi.storage.Projections.Table;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The table {@code listed_counts}: how many rows have each combination of values in a table's
 * {@link Table#counted} columns. An object of this class gathers one transaction's changes.
 */
final class RowCounts {
  private static final int MOST_COMBINATIONS = 100;

  private final Map<String, Long> changes = new TreeMap<>();

  /** Notes that so many rows with these values have come, or gone. */
  void add(Table table, UnaryOperator<String> valueOf, long rows) {
    for (List<String> columns : table.counted()) {
      changes.merge(
          nameOf(table, columns, columns.stream().map(valueOf).toList()), rows, Long::sum);
    }
  }

  /** Notes the rows that are about to be removed. */
  void subtract(Table table, SqlFilter filter, SqlConnection sql) throws SQLException {
    List<String> columns = table.counted().stream().flatMap(List::stream).distinct().toList();
    if (columns.isEmpty()) {
      return;
    }
    String names = String.join(", ", columns);
    String query =
        "SELECT "
            + names
            + ", COUNT(*) FROM "
            + table.name()
            + " WHERE "
            + filter.text()
            + " GROUP BY "
            + names;
    for (List<String> group :
        sql.listOnce(
            query, row -> SqlProjections.cellsOf(row, columns.size() + 1), filter.parameters())) {
      add(
          table,
          column -> group.get(columns.indexOf(column)),
          -Long.parseLong(group.get(columns.size())));
    }
  }

  void store(SqlConnection sql) throws SQLException {
    changes.values().removeIf(change -> change == 0);
    List<String> names = List.copyOf(changes.keySet());
    Map<String, Long> stored = new HashMap<>();
    for (int from = 0; from < names.size(); from += MOST_COMBINATIONS) {
      stored.putAll(
          read(names.subList(from, Math.min(names.size(), from + MOST_COMBINATIONS)), sql));
    }
    for (Map.Entry<String, Long> change : changes.entrySet()) {
      String name = change.getKey();
      long total = stored.getOrDefault(name, 0L) + change.getValue();
      if (total == 0) {
        sql.later("DELETE FROM listed_counts WHERE name = ?", name);
      } else if (stored.containsKey(name)) {
        sql.later("UPDATE listed_counts SET total = ? WHERE name = ?", total, name);
      } else {
        sql.later("INSERT INTO listed_counts (total, name) VALUES (?, ?)", total, name);
      }
    }
  }

  /** None unless the conditions name values for exactly one counted set of columns. */
  static Optional<Long> find(Table table, List<Condition> conditions, SqlConnection sql)
      throws SQLException {
    Map<String, List<String>> wanted = new HashMap<>();
    for (Condition each : conditions) {
      if (each.operator() != Condition.Operator.ANY_OF
          || wanted.put(each.field(), each.values()) != null) {
        return Optional.empty();
      }
    }
    Optional<List<String>> columns =
        table.counted().stream()
            .filter(each -> Set.copyOf(each).equals(wanted.keySet()))
            .findFirst();
    long combinations =
        wanted.values().stream().mapToLong(List::size).reduce(1, (one, other) -> one * other);
    if (columns.isEmpty() || combinations == 0 || combinations > MOST_COMBINATIONS) {
      return Optional.empty();
    }
    List<List<String>> all = List.of(List.of());
    for (String column : columns.get()) {
      all =
          all.stream()
              .flatMap(
                  first ->
                      wanted.getOrDefault(column, List.of()).stream()
                          .map(value -> Stream.concat(first.stream(), Stream.of(value)).toList()))
              .toList();
    }
    List<String> names = all.stream().map(values -> nameOf(table, columns.get(), values)).toList();
    return Optional.of(read(names, sql).values().stream().mapToLong(Long::longValue).sum());
  }

  private static Map<String, Long> read(List<String> names, SqlConnection sql) throws SQLException {
    String query =
        "SELECT name, total FROM listed_counts WHERE name IN ("
            + SqlFilter.marks(names.size())
            + ")";
    return sql.listOnce(query, row -> Map.entry(row.getString(1), row.getLong(2)), names).stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  private static String nameOf(Table table, List<String> columns, List<String> values) {
    return table.name()
        + "/"
        + table.counted().indexOf(columns)
        + "/"
        + String.join("\n", values).replace('\0', '\u2400');
  }
}
