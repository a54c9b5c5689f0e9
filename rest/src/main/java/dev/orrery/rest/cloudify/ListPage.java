package dev.orrery.rest.cloudify;

import static dev.orrery.rest.cloudify.RestResource.require;

import dev.orrery.api.Refusal;
import dev.orrery.api.list.Condition;
import dev.orrery.api.list.ListQuery;
import dev.orrery.api.list.ResultPage;
import dev.orrery.api.schedule.Timing;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.rest.route.ApiError;
import dev.orrery.rest.route.ApiRequest;
import dev.orrery.rest.route.ApiResponse;
import dev.orrery.rest.route.RequestFields;
import dev.orrery.rest.view.FieldTable;
import dev.orrery.rest.view.JsonBuilder;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A request for a page of a list. The engine answers it if it can. Otherwise this filters, sorts
 * and pages what it is given, and holds no more than lies before the page's end.
 */
final class ListPage<T> implements Consumer<T> {
  static final int USUAL_SIZE = 1000;
  private static final String BAD = "bad_parameters_error";

  /** Nulls come first, and numbers are compared as numbers. */
  private static final Comparator<Value> ORDER =
      (one, other) ->
          one instanceof Value.Int a && other instanceof Value.Int b
              ? a.value().compareTo(b.value())
              : textOf(one).compareTo(textOf(other));

  /** One filter, as the engine takes it and as it is applied here. */
  record Filter<T>(Condition condition, Predicate<T> test) {}

  private record Keyed<T>(T item, List<Value> keys) {}

  private final ApiRequest request;
  private final FieldTable<T> view;
  private final List<Filter<T>> filters = new ArrayList<>();
  private final List<ListQuery.Sort> sorts = new ArrayList<>();
  private final List<Function<T, Value>> keys = new ArrayList<>();
  private final List<Keyed<T>> kept = new ArrayList<>();
  private final int offset;
  private final int size;
  private Comparator<Keyed<T>> order = Comparator.comparingInt(any -> 0);
  private long total;

  ListPage(FieldTable<T> table, ApiRequest request, int usualSize) {
    this.request = request;
    RequestFields fields = request.parameters();
    fields.refuse("_filter_id", "_group_id", "_dependencies_of");
    view = RestResource.included(table, request);
    offset = fields.count("_offset").orElse(0);
    size =
        fields.isOn("_get_all_results")
            ? Integer.MAX_VALUE
            : fields.count("_size").orElse(usualSize);
    request.query().forEach((name, values) -> addFilter(table, name, values));
    for (String text : request.all("_sort")) {
      ListQuery.Sort sort = ListQuery.Sort.parse(text);
      int index = keys.size();
      keys.add(require(table, sort.field(), BAD));
      sorts.add(new ListQuery.Sort(table.nameOf(sort.field()), sort.descending()));
      order =
          order.thenComparing(
              each -> each.keys().get(index), sort.descending() ? ORDER.reversed() : ORDER);
    }
  }

  ListPage<T> where(List<Filter<T>> more) {
    filters.addAll(more);
    return this;
  }

  ApiResponse answer(ListSource<T> source) {
    List<Condition> conditions =
        filters.stream().map(Filter::condition).filter(source::answers).toList();
    filters.removeIf(each -> source.answers(each.condition()));
    if (filters.isEmpty()
        && sorts.stream().allMatch(each -> source.fields().contains(each.field()))) {
      ResultPage<T> page = source.pages().apply(new ListQuery(conditions, sorts, offset, size));
      return responseOf(page.items(), page.total());
    }
    source.scan(conditions, this);
    return response();
  }

  static <T> ApiResponse answer(FieldTable<T> table, ApiRequest request, Stream<T> items) {
    ListPage<T> page = new ListPage<>(table, request, USUAL_SIZE);
    items.forEachOrdered(page);
    return page.response();
  }

  private void addFilter(FieldTable<T> table, String name, List<String> values) {
    if (name.equals("_range")) {
      values.forEach(range -> addRange(table, range));
    } else if (name.equals("_search")
        || name.equals("_search_name")
        || name.equals("message.text")) {
      String field = table.field(name).isPresent() ? name : "id";
      values.forEach(part -> add(table, field, Condition.Operator.SEARCH, part));
    } else if (!name.startsWith("_")) {
      Function<T, Value> field = require(table, name, BAD);
      // The engine's flags have such names, and are in lower case.
      List<String> wanted =
          name.startsWith("is_") || name.startsWith("has_")
              ? values.stream().map(each -> each.toLowerCase(Locale.ROOT)).toList()
              : values;
      filters.add(
          new Filter<>(
              new Condition(table.nameOf(name), Condition.Operator.ANY_OF, wanted),
              item -> isAnyOf(values, field.apply(item))));
    }
  }

  private void add(FieldTable<T> table, String name, Condition.Operator operator, String value) {
    Function<T, Value> field = require(table, name, BAD);
    Condition condition = Condition.of(table.nameOf(name), operator, value);
    filters.add(
        new Filter<>(condition, item -> condition.accepts(List.of(textOf(field.apply(item))))));
  }

  private void addRange(FieldTable<T> table, String range) {
    String[] parts = range.split(",", -1);
    if (parts.length != 3) {
      throw ApiError.bad("_range reads FIELD,FROM,TO");
    }
    var unused = require(table, parts[0], BAD);
    Optional<String> from = timeIn(parts[1]);
    Optional<String> to = timeIn(parts[2]);
    from.ifPresent(time -> add(table, parts[0], Condition.Operator.AT_LEAST, time));
    to.ifPresent(time -> add(table, parts[0], Condition.Operator.AT_MOST, time));
    if (from.isEmpty() && to.isPresent()) {
      add(table, parts[0], Condition.Operator.ABOVE, "");
    }
  }

  private static Optional<String> timeIn(String text) {
    return Optional.of(text)
        .filter(any -> !text.isEmpty())
        .map(time -> FieldTable.timeOf(Timing.timeOf(time, Instant.now())));
  }

  private static boolean isAnyOf(List<String> wanted, Value value) {
    return value instanceof Value.Bool
        ? wanted.stream().anyMatch(value.display()::equalsIgnoreCase)
        : wanted.contains(textOf(value));
  }

  private static String textOf(Value value) {
    return value instanceof Value.Null ? "" : value.display();
  }

  @Override
  public void accept(T item) {
    for (Filter<T> filter : filters) {
      if (!filter.test().test(item)) {
        return;
      }
    }
    total++;
    kept.add(new Keyed<>(item, keys.stream().map(key -> key.apply(item)).toList()));
    if (kept.size() > 2L * offset + 2L * size + USUAL_SIZE) {
      trim();
    }
  }

  /** The sort is stable, so equal keys keep the order in which they came. */
  private void trim() {
    kept.sort(order);
    kept.subList((int) Math.min(kept.size(), (long) offset + size), kept.size()).clear();
  }

  ApiResponse response() {
    trim();
    return responseOf(kept.stream().skip(offset).map(Keyed::item).toList(), total);
  }

  private ApiResponse responseOf(List<T> page, long all) {
    List<Value> items = new ArrayList<>();
    for (T each : page) {
      try {
        items.add(view.of(each));
      } catch (Refusal e) {
        // Someone may have deleted it since it was listed.
        if (e.reason() != Refusal.Reason.NOT_FOUND) {
          throw e;
        }
      }
    }
    return request.answer(envelope(items, all, size == Integer.MAX_VALUE ? all : size, offset));
  }

  static Value envelope(List<Value> items, long total, long size, long offset) {
    Value pagination =
        new JsonBuilder()
            .number("total", total)
            .number("size", size)
            .number("offset", offset)
            .build();
    return new JsonBuilder()
        .value("items", new Value.Items(items))
        .value(
            "metadata",
            Value.Dict.EMPTY.with("pagination", pagination).with("filtered", Value.none()))
        .build();
  }
}
