package dev.orrery.engine.list;

import dev.orrery.api.list.Condition;
import dev.orrery.api.list.ListFields;
import dev.orrery.api.list.ListQuery;
import dev.orrery.api.list.ResultPage;
import dev.orrery.engine.store.journal.StoredJson;
import dev.orrery.spi.storage.Projections;
import dev.orrery.spi.storage.Projections.Removal;
import dev.orrery.spi.storage.Projections.Row;
import dev.orrery.spi.storage.Projections.Table;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A projection's table, with the way from a record to its row and back. */
record ProjectedTable<T>(Table table, ListFields<T> columns, Function<Row, T> reader) {
  /** H2 compares each row that it finds with every value in turn. */
  private static final int VALUES_AT_ONCE = 100;

  /** A table that has each record as JSON in the column {@code content}, beside these fields. */
  static <T> ProjectedTable<T> ofJson(
      String name,
      Class<T> type,
      ListFields<T> fields,
      List<String> order,
      List<String> scopes,
      List<List<String>> counted) {
    ListFields<T> columns = fields.with("content", StoredJson::text);
    return new ProjectedTable<>(
        new Table(name, columns.names(), order, scopes, counted),
        columns,
        row -> StoredJson.read(row.get("content"), type));
  }

  /** A text that sorts as the number does: its count of digits, and then the digits. */
  static String ordinal(long number) {
    String digits = Long.toString(number, Character.MAX_RADIX);
    return Character.forDigit(digits.length(), Character.MAX_RADIX) + digits;
  }

  Row rowOf(T item) {
    return new Row(table, columns.textsOf(item));
  }

  List<T> select(Projections store, ListQuery query) {
    return store.select(table, query).stream().map(reader).toList();
  }

  /** Those whose column has one of these values. */
  List<T> find(Projections store, String column, Collection<String> values) {
    return anyOf(column, values)
        .flatMap(some -> select(store, ListQuery.where(some)).stream())
        .toList();
  }

  /**
   * Whether an index confines the query, or it asks only for what is counted, in an index's order.
   */
  boolean isIndexedFor(ListQuery query) {
    Set<String> fields =
        query.conditions().stream()
            .filter(each -> each.operator() == Condition.Operator.ANY_OF)
            .map(Condition::field)
            .collect(Collectors.toSet());
    boolean confined = Stream.of("id", "deployment_id", "execution_id").anyMatch(fields::contains);
    return confined
        || (fields.size() == query.conditions().size()
            && table.counted().stream().map(Set::copyOf).anyMatch(fields::equals)
            && query.sorts().stream()
                .map(ListQuery.Sort::field)
                .allMatch(each -> table.order().contains(each) || table.scopes().contains(each)));
  }

  /** A page that is not full tells the total without a count. */
  ResultPage<T> page(Projections store, ListQuery query) {
    List<T> items = query.size() == 0 ? List.of() : select(store, query);
    boolean last = items.size() < query.size() && (query.offset() == 0 || !items.isEmpty());
    return new ResultPage<>(
        items,
        last ? (long) query.offset() + items.size() : store.count(table, query.conditions()));
  }

  /** Removes those whose column has one of these values. */
  List<Removal> removals(String column, Collection<String> values) {
    return removals(table, column, values);
  }

  static List<Removal> removals(Table table, String column, Collection<String> values) {
    return anyOf(column, values).map(some -> new Removal(table, List.of(some))).toList();
  }

  private static Stream<Condition> anyOf(String column, Collection<String> values) {
    List<String> all = List.copyOf(values);
    return IntStream.iterate(0, from -> from < all.size(), from -> from + VALUES_AT_ONCE)
        .mapToObj(from -> all.subList(from, Math.min(all.size(), from + VALUES_AT_ONCE)))
        .map(some -> new Condition(column, Condition.Operator.ANY_OF, some));
  }
}
