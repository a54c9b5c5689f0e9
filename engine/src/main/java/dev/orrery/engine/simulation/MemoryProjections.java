package dev.orrery.engine.simulation;

import dev.orrery.api.list.Condition;
import dev.orrery.api.list.ListQuery;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.spi.plugin.Cursor;
import dev.orrery.spi.storage.Projections;
import dev.orrery.spi.storage.Projections.CheckedRow;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A simulation's lists, for the workflows that ask the REST API. */
final class MemoryProjections implements Projections {
  private final MemoryStorage storage;
  private final Map<String, Cursor> cursors = new HashMap<>();
  private final Map<Table, List<Row>> tables = new HashMap<>();

  MemoryProjections(MemoryStorage storage) {
    this.storage = storage;
  }

  void copyFrom(MemoryProjections other) {
    cursors.putAll(other.cursors);
    other.tables.forEach((table, rows) -> tables.put(table, new ArrayList<>(rows)));
  }

  @Override
  public Cursor head() {
    return new Cursor(storage.position(), storage.lastLineNumber());
  }

  @Override
  public List<CheckedRow> events(long after, long upTo, boolean withInstances) {
    return storage.rows().stream()
        .filter(row -> row.position() > after && row.position() <= upTo)
        .filter(row -> withInstances || StreamNames.instanceOf(row.stream()).isEmpty())
        .map(row -> new CheckedRow(row, true))
        .toList();
  }

  @Override
  public List<NumberedLine> lines(long after, long upTo) {
    return storage.lines().stream()
        .filter(line -> line.number() > after && line.number() <= upTo)
        .toList();
  }

  @Override
  public Cursor cursor(String projection) {
    return cursors.getOrDefault(projection, Cursor.NONE);
  }

  @Override
  public boolean apply(String projection, Cursor from, Cursor to, Changes changes) {
    if (!cursor(projection).equals(from)) {
      return false;
    }
    changes
        .removals()
        .forEach(each -> rowsOf(each.table()).removeIf(row -> meets(row, each.conditions())));
    changes.additions().forEach(row -> rowsOf(row.table()).add(row));
    cursors.put(projection, to);
    return true;
  }

  @Override
  public boolean emptySome(String projection, List<Table> emptied) {
    emptied.forEach(tables::remove);
    cursors.put(projection, Cursor.START);
    return true;
  }

  @Override
  public List<Row> select(Table table, ListQuery query) {
    Comparator<Row> order = Comparator.comparingInt(any -> 0);
    for (ListQuery.Sort sort : table.sortsOf(query)) {
      Comparator<Row> by = Comparator.comparing(row -> row.get(sort.field()));
      order = order.thenComparing(sort.descending() ? by.reversed() : by);
    }
    return where(table, query.conditions())
        .sorted(order)
        .skip(query.offset())
        .limit(query.size())
        .toList();
  }

  @Override
  public long count(Table table, List<Condition> conditions) {
    return where(table, conditions).count();
  }

  @Override
  public List<String> distinct(Table table, String column, List<Condition> conditions) {
    return where(table, conditions).map(row -> row.get(column)).distinct().sorted().toList();
  }

  private List<Row> rowsOf(Table table) {
    return tables.computeIfAbsent(table, any -> new ArrayList<>());
  }

  private Stream<Row> where(Table table, List<Condition> conditions) {
    return rowsOf(table).stream().filter(row -> meets(row, conditions));
  }

  private boolean meets(Row row, List<Condition> conditions) {
    return conditions.stream()
        .allMatch(
            each ->
                each.accepts(
                    each.operator().isOnLabel()
                        ? distinct(
                            LABELS,
                            "label_value",
                            List.of(
                                Condition.is("deployment_id", row.get("id")),
                                Condition.is("label_key", each.field())))
                        : List.of(row.get(each.field()))));
  }
}
