package dev.orrery.persistence.list;

import dev.orrery.api.Refusal;
import dev.orrery.api.list.Condition;
import dev.orrery.api.list.ListQuery;
import dev.orrery.persistence.database.Database;
import dev.orrery.persistence.database.RowChecksum;
import dev.orrery.persistence.database.SqlConnection;
import dev.orrery.persistence.database.SqlWork;
import dev.orrery.persistence.journal.SqlJournal;
import dev.orrery.spi.plugin.Cursor;
import dev.orrery.spi.storage.Projections;
import dev.orrery.spi.storage.Projections.CheckedRow;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** The tables {@code listed_*}, and {@code projection_cursors}. */
public final class SqlProjections implements Projections {
  /** Reads a page of log lines. */
  public interface Lines {
    List<NumberedLine> between(long after, long upTo);
  }

  /** H2 reuses no space between syncs, so a long catch-up must sync as it goes. */
  private static final int ROWS_WORTH_A_SYNC = 200;

  private static final int ROWS_PER_EXCHANGE = 1000;

  private final Database database;
  private final SqlJournal journal;
  private final Lines lines;

  public SqlProjections(Database database, SqlJournal journal, Lines lines) {
    this.database = database;
    this.journal = journal;
    this.lines = lines;
  }

  /** Lines come first, so that the events which they follow are covered. */
  @Override
  public Cursor head() {
    long line = journal.safeLineNumber();
    return new Cursor(journal.safePosition(), line);
  }

  @Override
  public List<CheckedRow> events(long after, long upTo, boolean withInstances) {
    return journal.checkedRows(after, upTo, withInstances);
  }

  @Override
  public List<NumberedLine> lines(long after, long upTo) {
    return lines.between(after, upTo);
  }

  @Override
  public Cursor cursor(String projection) {
    return database.read(sql -> stored(projection, sql)).orElse(Cursor.NONE);
  }

  private static Optional<Cursor> stored(String projection, SqlConnection sql) throws SQLException {
    return sql.first(
        "SELECT event_position, line_number FROM projection_cursors WHERE name = ?",
        row -> new Cursor(row.getLong(1), row.getLong(2)),
        projection);
  }

  @Override
  public boolean apply(String projection, Cursor from, Cursor to, Changes changes) {
    SqlWork<Boolean> work = sql -> move(projection, from, to, sql) && write(changes, sql);
    return changes.additions().size() >= ROWS_WORTH_A_SYNC
        ? database.writeDurably(work)
        : database.write(work);
  }

  /** It locks the cursor's row, which keeps other nodes from the projection's tables. */
  private static boolean move(String projection, Cursor from, Cursor to, SqlConnection sql)
      throws SQLException {
    if (from.equals(Cursor.NONE) && stored(projection, sql).isEmpty()) {
      return sql.update(
              "INSERT INTO projection_cursors (event_position, line_number, name) VALUES (?, ?, ?)",
              to.position(),
              to.line(),
              projection)
          > 0;
    }
    return sql.update(
            "UPDATE projection_cursors SET event_position = ?, line_number = ? WHERE name = ? AND event_position = ? AND line_number = ?",
            to.position(),
            to.line(),
            projection,
            from.position(),
            from.line())
        > 0;
  }

  private static boolean write(Changes changes, SqlConnection sql) throws SQLException {
    RowCounts counts = new RowCounts();
    for (Removal removal : changes.removals()) {
      SqlFilter filter = SqlFilter.of(removal.conditions());
      counts.subtract(removal.table(), filter, sql);
      sql.updateOnce(
          "DELETE FROM " + removal.table().name() + " WHERE " + filter.text(), filter.parameters());
    }
    Map<String, String> inserts = new HashMap<>();
    int waiting = 0;
    for (Row row : changes.additions()) {
      Table table = row.table();
      List<Object> values = new ArrayList<>(row.cells());
      values.add(checksumOf(row));
      sql.later(inserts.computeIfAbsent(table.name(), any -> insertInto(table)), values.toArray());
      counts.add(table, row::get, 1);
      if (++waiting % ROWS_PER_EXCHANGE == 0) {
        sql.flush();
      }
    }
    counts.store(sql);
    sql.flush();
    return true;
  }

  private static String insertInto(Table table) {
    return "INSERT INTO %s (%s, checksum) VALUES (%s)"
        .formatted(
            table.name(),
            String.join(", ", table.columns()),
            SqlFilter.marks(table.columns().size() + 1));
  }

  private static int checksumOf(Row row) {
    return new RowChecksum(row.table().name(), 0, row.table().columns()).of(row.cells().toArray());
  }

  @Override
  public List<Row> select(Table table, ListQuery query) {
    SqlFilter filter = SqlFilter.of(query.conditions());
    String text =
        "SELECT %s, checksum FROM %s WHERE %s ORDER BY %s LIMIT %d OFFSET %d"
            .formatted(
                String.join(", ", table.columns()),
                table.name(),
                filter.text(),
                orderOf(table, query),
                query.size(),
                query.offset());
    int width = table.columns().size();
    List<Map.Entry<Row, Integer>> rows =
        database.read(
            sql ->
                sql.listOnce(
                    text,
                    row -> Map.entry(new Row(table, cellsOf(row, width)), row.getInt(width + 1)),
                    filter.parameters()));
    if (rows.stream().anyMatch(each -> checksumOf(each.getKey()) != each.getValue())) {
      database.write(
          sql -> sql.update("UPDATE projection_cursors SET event_position = -1, line_number = -1"));
      throw new Refusal(
          Refusal.Reason.DAMAGED,
          "a row of %s does not fit its checksum; ask again, and the lists are made anew"
              .formatted(table.name()));
    }
    return rows.stream().map(Map.Entry::getKey).toList();
  }

  /** H2 reads an index in order only if the sort begins with the index's first column. */
  private static String orderOf(Table table, ListQuery query) {
    List<ListQuery.Sort> sorts = new ArrayList<>(table.sortsOf(query));
    boolean descending = sorts.get(0).descending();
    table.scopes().stream()
        .filter(
            column ->
                query.conditions().stream()
                    .anyMatch(
                        each ->
                            each.operator() == Condition.Operator.ANY_OF
                                && each.field().equals(column)
                                && each.values().size() == 1))
        .findFirst()
        .ifPresent(
            column -> {
              sorts.removeIf(sort -> sort.field().equals(column));
              sorts.add(0, new ListQuery.Sort(column, descending));
            });
    return sorts.stream()
        .map(sort -> sort.field() + (sort.descending() ? " DESC" : ""))
        .collect(Collectors.joining(", "));
  }

  static List<String> cellsOf(ResultSet row, int count) throws SQLException {
    List<String> cells = new ArrayList<>(count);
    for (int column = 1; column <= count; column++) {
      cells.add(row.getString(column));
    }
    return cells;
  }

  @Override
  public boolean emptySome(String projection, List<Table> tables) {
    return database.writeDurably(
        sql -> {
          if (!move(projection, Cursor.NONE, Cursor.NONE, sql)) {
            return false;
          }
          for (Table table : tables) {
            String first = table.order().get(0);
            String some =
                "DELETE FROM %1$s WHERE %2$s <= (SELECT MAX(%2$s) FROM (SELECT %2$s FROM %1$s ORDER BY 1 LIMIT %3$d) oldest)";
            if (sql.update(some.formatted(table.name(), first, ROWS_PER_EXCHANGE)) > 0) {
              return false;
            }
            sql.update(
                "DELETE FROM listed_counts WHERE name > ? AND name < ?",
                table.name() + "/",
                table.name() + "0");
          }
          return move(projection, Cursor.NONE, Cursor.START, sql);
        });
  }

  @Override
  public long count(Table table, List<Condition> conditions) {
    SqlFilter filter = SqlFilter.of(conditions);
    String query = "SELECT COUNT(*) FROM " + table.name() + " WHERE " + filter.text();
    return database.read(
        sql -> {
          Optional<Long> kept = RowCounts.find(table, conditions, sql);
          return kept.isPresent()
              ? kept.get()
              : sql.listOnce(query, row -> row.getLong(1), filter.parameters()).get(0);
        });
  }

  @Override
  public List<String> distinct(Table table, String column, List<Condition> conditions) {
    SqlFilter filter = SqlFilter.of(conditions);
    String query =
        "SELECT DISTINCT %s FROM %s WHERE %s ORDER BY 1"
            .formatted(column, table.name(), filter.text());
    return database.read(sql -> sql.listOnce(query, row -> row.getString(1), filter.parameters()));
  }
}
