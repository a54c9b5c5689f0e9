package dev.orrery.dsl.json;

import dev.orrery.dsl.api.value.Value;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Builds one JSON object. */
final class ObjectBuilder {
  private final Map<String, Value> entries = new LinkedHashMap<>();

  static <T> Value list(Collection<T> items, Function<T, Value> write) {
    return new Value.Items(items.stream().map(write).toList());
  }

  static <T> Value.Dict table(Map<String, T> table, Function<T, Value> write) {
    Map<String, Value> written = new LinkedHashMap<>();
    table.forEach((name, entry) -> written.put(name, write.apply(entry)));
    return new Value.Dict(written);
  }

  static Value texts(Collection<String> texts) {
    return list(texts, Value::of);
  }

  ObjectBuilder put(String key, Value value) {
    entries.put(key, value);
    return this;
  }

  ObjectBuilder put(String key, String text) {
    return put(key, Value.of(text));
  }

  ObjectBuilder putIfPresent(String key, Optional<Value> value) {
    return value.isPresent() ? put(key, value.get()) : this;
  }

  ObjectBuilder putText(String key, Optional<String> text) {
    return putIfPresent(key, text.map(Value::of));
  }

  /** Leaves out what is false or empty. */
  ObjectBuilder putUnlessEmpty(String key, Value value) {
    return value.truthy() ? put(key, value) : this;
  }

  Value.Dict done() {
    return new Value.Dict(entries);
  }
}
