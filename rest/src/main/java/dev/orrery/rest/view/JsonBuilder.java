package dev.orrery.rest.view;

import dev.orrery.dsl.api.value.Value;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Builds a JSON object, in the order of the calls. What is absent is null. */
public final class JsonBuilder {
  private final Map<String, Value> entries = new LinkedHashMap<>();

  public static <T> Value items(List<T> items, Function<T, Value> view) {
    return new Value.Items(items.stream().map(view).toList());
  }

  public JsonBuilder value(String name, Value value) {
    entries.put(name, value);
    return this;
  }

  public JsonBuilder value(String name, Optional<? extends Value> value) {
    return value(name, value.isPresent() ? value.get() : Value.none());
  }

  public JsonBuilder text(String name, String text) {
    return value(name, Value.of(text));
  }

  public JsonBuilder text(String name, Optional<String> text) {
    return value(name, text.map(Value::of));
  }

  public JsonBuilder flag(String name, boolean flag) {
    return value(name, Value.of(flag));
  }

  public JsonBuilder number(String name, long number) {
    return value(name, Value.of(number));
  }

  public JsonBuilder number(String name, Optional<? extends Number> whole) {
    return value(name, whole.map(each -> Value.of(each.longValue())));
  }

  public JsonBuilder time(String name, Instant time) {
    return text(name, FieldTable.timeOf(time));
  }

  public JsonBuilder time(String name, Optional<Instant> time) {
    return text(name, time.map(FieldTable::timeOf));
  }

  public <T> JsonBuilder list(String name, List<T> items, Function<T, Value> view) {
    return value(name, items(items, view));
  }

  public Value.Dict build() {
    return new Value.Dict(entries);
  }
}
