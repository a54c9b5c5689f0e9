package dev.orrery.rest.view;

import dev.orrery.api.list.ListFields;
import dev.orrery.dsl.api.value.Value;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * The JSON fields of one kind of object, in order. A field is worked out only when it is shown.
 * Adding a field changes this table, and one whose name is taken replaces the other in its place.
 */
public final class FieldTable<T> {
  private final Map<String, Function<T, Value>> fields = new LinkedHashMap<>();
  private final Map<String, String> aliases = new HashMap<>();

  /** A time in UTC, to the millisecond. Such texts sort as their times do. */
  public static String timeOf(Instant time) {
    return ListFields.textOf(time);
  }

  public FieldTable<T> value(String name, Function<T, Value> field) {
    fields.put(name, field);
    return this;
  }

  public FieldTable<T> text(String name, Function<T, String> field) {
    return value(name, field.andThen(Value::of));
  }

  public FieldTable<T> optional(String name, Function<T, Optional<String>> field) {
    return value(name, field.andThen(text -> text.map(Value::of).orElseGet(Value::none)));
  }

  public FieldTable<T> flag(String name, Predicate<T> field) {
    return value(name, item -> Value.of(field.test(item)));
  }

  public FieldTable<T> number(String name, ToLongFunction<T> field) {
    return value(name, item -> Value.of(field.applyAsLong(item)));
  }

  public FieldTable<T> time(String name, Function<T, Instant> field) {
    return text(name, field.andThen(ListFields::textOf));
  }

  public FieldTable<T> optionalTime(String name, Function<T, Optional<Instant>> field) {
    return optional(name, field.andThen(time -> time.map(ListFields::textOf)));
  }

  public <P> FieldTable<T> list(String name, Function<T, List<P>> field, FieldTable<P> each) {
    return value(name, field.andThen(each::ofAll));
  }

  public FieldTable<T> constant(Value value, String... names) {
    Stream.of(names).forEach(name -> value(name, any -> value));
    return this;
  }

  /** Adds all the fields of another table. */
  public FieldTable<T> and(FieldTable<T> other) {
    fields.putAll(other.fields);
    return this;
  }

  /** A new table with these fields, in this order. Each must exist. */
  public FieldTable<T> only(String... names) {
    FieldTable<T> picked = new FieldTable<>();
    for (String name : names) {
      picked.value(name, field(name).orElseThrow(() -> new IllegalArgumentException(name)));
    }
    return picked;
  }

  /** A new table with the same fields, for objects that hold or can fetch one of this kind. */
  public <W> FieldTable<W> via(Function<W, T> part) {
    FieldTable<W> whole = new FieldTable<>();
    fields.forEach((name, field) -> whole.value(name, field.compose(part)));
    return whole;
  }

  /** Another name under which {@link #field} finds a field of this table. */
  public FieldTable<T> alias(String name, String field) {
    aliases.put(name, field);
    return this;
  }

  /** The name that an alias stands for; any other is its own. */
  public String nameOf(String name) {
    return aliases.getOrDefault(name, name);
  }

  public Optional<Function<T, Value>> field(String name) {
    return Optional.ofNullable(fields.get(nameOf(name)));
  }

  public List<String> names() {
    return List.copyOf(fields.keySet());
  }

  public Value.Dict of(T item) {
    Map<String, Value> values = new LinkedHashMap<>();
    fields.forEach((name, field) -> values.put(name, field.apply(item)));
    return new Value.Dict(values);
  }

  public Value ofAll(List<T> items) {
    return new Value.Items(items.stream().<Value>map(this::of).toList());
  }
}
