package dev.orrery.spi.storage;

import dev.orrery.api.list.Condition;
import dev.orrery.api.list.ListQuery;
import java.util.ArrayList;
import java.util.List;

/**
 * Tables of text that follow from the journal and the log, and how far each projection has come.
 * They can be made anew, so they need no backup, and a crash may lose the latest changes.
 */
public interface Projections {
  /** The table that conditions on labels look in, by a row's column {@code id}. */
  Table LABELS =
      new Table(
          "listed_labels",
          List.of("deployment_id", "label_key", "label_value"),
          List.of("deployment_id"),
          List.of(),
          List.of());

  /** A position in the journal, and the number of a log line. */
  record Cursor(long position, long line) {
    public static final Cursor START = new Cursor(0, 0);

    /** The tables may hold anything, and must be emptied. */
    public static final Cursor NONE = new Cursor(-1, -1);

    public boolean covers(Cursor other) {
      return position >= other.position && line >= other.line;
    }
  }

  /** A row of the journal, and whether it fits the store's checksum. */
  record CheckedRow(JournalRow row, boolean intact) {}

  /**
   * A log line and its place.
   *
   * @param after the position of the event that it follows
   */
  record NumberedLine(long number, long after, LogLine line) {}

  /**
   * What a table has.
   *
   * @param order the columns that its rows are sorted by, after those that a query names
   * @param scopes the columns that lead an index which goes on in that order, the narrowest first
   * @param counted sets of columns for whose values the number of rows is worth keeping
   */
  record Table(
      String name,
      List<String> columns,
      List<String> order,
      List<String> scopes,
      List<List<String>> counted) {
    /** A query's sorts, and then the table's own order. */
    public List<ListQuery.Sort> sortsOf(ListQuery query) {
      List<ListQuery.Sort> sorts = new ArrayList<>(query.sorts());
      boolean descending = !sorts.isEmpty() && sorts.get(sorts.size() - 1).descending();
      order.stream()
          .filter(column -> query.sorts().stream().noneMatch(sort -> sort.field().equals(column)))
          .forEach(column -> sorts.add(new ListQuery.Sort(column, descending)));
      return sorts;
    }
  }

  /** Its cells stand in the order of the table's columns. */
  record Row(Table table, List<String> cells) {
    public String get(String column) {
      return cells.get(table.columns().indexOf(column));
    }
  }

  /** Removes the rows that meet all the conditions. */
  record Removal(Table table, List<Condition> conditions) {}

  /** The removals come first. */
  record Changes(List<Removal> removals, List<Row> additions) {
    public static final Changes NONE = new Changes(List.of(), List.of());
  }

  /**
   * Nothing up to here can still appear, and it covers all that was acknowledged before the call.
   */
  Cursor head();

  /** As {@link Journal#rows}, but a damaged row is given too. */
  List<CheckedRow> events(long after, long upTo, boolean withInstances);

  /**
   * The next log lines after one number, up to and including another. It is empty only at the end.
   */
  List<NumberedLine> lines(long after, long upTo);

  /** {@link Cursor#NONE} for a projection that has none. */
  Cursor cursor(String projection);

  /**
   * Makes the changes and moves the cursor, all or nothing. It gives false if the cursor was
   * elsewhere.
   */
  boolean apply(String projection, Cursor from, Cursor to, Changes changes);

  /**
   * Removes some rows of a projection that is at {@link Cursor#NONE}. If none is left, it moves it
   * to the start, and gives true.
   */
  boolean emptySome(String projection, List<Table> tables);

  List<Row> select(Table table, ListQuery query);

  long count(Table table, List<Condition> conditions);

  /** The different values of a column in the rows that meet the conditions, in order. */
  List<String> distinct(Table table, String column, List<Condition> conditions);
}
