package dev.orrery.app.http.cloudify;

import dev.orrery.api.Refusal;
import dev.orrery.api.schedule.Timing;
import dev.orrery.app.http.core.ApiError;
import dev.orrery.app.http.core.ApiRequest;
import dev.orrery.app.http.core.ApiResponse;
import dev.orrery.app.http.core.RequestFields;
import dev.orrery.app.view.JsonBuilder;
import dev.orrery.dsl.api.value.Value;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/** Filters, sorts and pages what it is given, and holds no more than lies before the page's end. */
final class ListPage<T> implements Consumer<T> {
  static final int USUAL_SIZE = 1000;
  private static final String BAD = "bad_parameters_error";

  /** Nulls come first, and numbers are compared as numbers. */
  private static final Comparator<Value> ORDER =
      (one, other) ->
          one instanceof Value.Int a && other instanceof Value.Int b
              ? a.value().compareTo(b.value())
              : textOf(one).compareTo(textOf(other));

  private record Keyed<T>(T item, List<Value> keys) {}

  private final ApiRequest request;
  private final Function<T, Value> view;
  private final List<Predicate<T>> filters = new ArrayList<>();
  private final List<Function<T, Value>> keys = new ArrayList<>();
  private final List<Keyed<T>> kept = new ArrayList<>();
  private final int offset;
  private final int size;
  private Comparator<Keyed<T>> order = Comparator.comparingInt(any -> 0);
  private long total;

  ListPage(FieldTable<T> resource, ApiRequest request, int usualSize) {
    this.request = request;
    RequestFields fields = request.parameters();
    fields.refuse("_filter_id", "_group_id", "_dependencies_of");
    view = resource.viewFor(request);
    offset = fields.count("_offset").orElse(0);
    size =
        fields.isOn("_get_all_results")
            ? Integer.MAX_VALUE
            : fields.count("_size").orElse(usualSize);
    request.query().forEach((name, values) -> addFilter(resource, name, values));
    for (String sort : request.all("_sort")) {
      int index = keys.size();
      keys.add(resource.require(sort.replaceFirst("^[-+ ]", ""), BAD));
      order =
          order.thenComparing(
              each -> each.keys().get(index), sort.startsWith("-") ? ORDER.reversed() : ORDER);
    }
  }

  private void addFilter(FieldTable<T> resource, String name, List<String> values) {
    if (name.equals("_range")) {
      values.forEach(range -> filters.add(within(resource, range)));
    } else if (name.equals("_search")
        || name.equals("_search_name")
        || name.equals("message.text")) {
      Function<T, Value> field = resource.field(name).orElseGet(() -> resource.require("id", BAD));
      values.forEach(
          part -> filters.add(item -> lower(textOf(field.apply(item))).contains(lower(part))));
    } else if (!name.startsWith("_")) {
      Function<T, Value> field = resource.require(name, BAD);
      filters.add(item -> isAnyOf(values, field.apply(item)));
    }
  }

  private Predicate<T> within(FieldTable<T> resource, String range) {
    String[] parts = range.split(",", -1);
    if (parts.length != 3) {
      throw ApiError.bad("_range reads FIELD,FROM,TO");
    }
    Function<T, Value> field = resource.require(parts[0], BAD);
    Optional<String> from = timeIn(parts[1]);
    Optional<String> to = timeIn(parts[2]);
    return item -> {
      Value value = field.apply(item);
      String time = textOf(value);
      return (!(value instanceof Value.Null) || (from.isEmpty() && to.isEmpty()))
          && time.compareTo(from.orElse(time)) >= 0
          && time.compareTo(to.orElse(time)) <= 0;
    };
  }

  private static Optional<String> timeIn(String text) {
    return Optional.of(text)
        .filter(any -> !text.isEmpty())
        .map(time -> JsonBuilder.timeOf(Timing.timeOf(time, Instant.now())));
  }

  private static boolean isAnyOf(List<String> wanted, Value value) {
    return value instanceof Value.Bool
        ? wanted.stream().anyMatch(value.display()::equalsIgnoreCase)
        : wanted.contains(textOf(value));
  }

  private static String textOf(Value value) {
    return value instanceof Value.Null ? "" : value.display();
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }

  @Override
  public void accept(T item) {
    for (Predicate<T> filter : filters) {
      if (!filter.test(item)) {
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
    List<Value> items = new ArrayList<>();
    for (Keyed<T> each : kept.subList(Math.min(offset, kept.size()), kept.size())) {
      try {
        items.add(view.apply(each.item()));
      } catch (Refusal e) {
        // Someone may have deleted it since it was listed.
        if (e.reason() != Refusal.Reason.NOT_FOUND) {
          throw e;
        }
      }
    }
    return request.answer(envelope(items, total, size == Integer.MAX_VALUE ? total : size, offset));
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
            new JsonBuilder()
                .value("pagination", pagination)
                .value("filtered", Value.none())
                .build())
        .build();
  }
}
