package dev.orrery.plugins.openstack.client;

import dev.orrery.dsl.api.value.Value;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Stream;

/** Short ways to write parts of a request. */
public final class RequestJson {
  private RequestJson() {}

  public static Value.Dict of(String name, Value value) {
    return Value.Dict.EMPTY.with(name, value);
  }

  public static Value.Dict of(String name, String text) {
    return of(name, Value.of(text));
  }

  public static Value.Items list(Stream<? extends Value> items) {
    return new Value.Items(items.map(Value.class::cast).toList());
  }

  public static Value.Items texts(Stream<String> texts) {
    return list(texts.map(Value::of));
  }

  /** The same fields, of which some have other names. */
  public static Value.Dict renamed(Value.Dict fields, Map<String, String> newNames) {
    Map<String, Value> result = new LinkedHashMap<>();
    fields.entries().forEach((name, value) -> result.put(newNames.getOrDefault(name, name), value));
    return new Value.Dict(result);
  }

  /** Without null, and without empty texts, lists and maps, which data types fill in. */
  public static Value.Dict stated(Value.Dict fields) {
    Map<String, Value> result = new LinkedHashMap<>(fields.entries());
    result
        .values()
        .removeIf(
            value ->
                !(value.truthy() || value instanceof Value.Bool || value instanceof Value.Int));
    return new Value.Dict(result);
  }
}
