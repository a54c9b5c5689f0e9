package dev.orrery.dsl.json;

import dev.orrery.dsl.api.value.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A part of a stored document. An absent part reads as false or empty. */
record StoredNode(Optional<Value> found) {
  static StoredNode of(Value value) {
    return new StoredNode(Optional.of(value));
  }

  StoredNode get(String key) {
    return new StoredNode(dict().get(key));
  }

  StoredNode get(int index) {
    List<Value> items = as(Value.Items.class).values();
    return new StoredNode(index < items.size() ? Optional.of(items.get(index)) : Optional.empty());
  }

  <T> Optional<T> optional(Function<StoredNode, T> read) {
    return found.isPresent() ? Optional.of(read.apply(this)) : Optional.empty();
  }

  Value value() {
    return as(Value.class);
  }

  String text() {
    return as(Value.Text.class).value();
  }

  /** Empty for null, too. */
  <T> Optional<T> nullable(Function<StoredNode, T> read) {
    return found.filter(value -> !(value instanceof Value.Null)).map(value -> read.apply(this));
  }

  Optional<String> optionalText() {
    return nullable(StoredNode::text);
  }

  /** For a text that may be encrypted, which then reads as the mask. */
  String display() {
    return value().display();
  }

  String firstKey() {
    return dict().entries().keySet().stream().findFirst().orElseThrow(this::unexpected);
  }

  int integer() {
    return as(Value.Int.class).value().intValue();
  }

  boolean flag() {
    return found.isPresent() && as(Value.Bool.class).value();
  }

  Value.Dict dict() {
    return found.isPresent() ? as(Value.Dict.class) : Value.Dict.EMPTY;
  }

  <T> List<T> list(Function<StoredNode, T> read) {
    List<T> items = new ArrayList<>();
    if (found.isPresent()) {
      as(Value.Items.class).values().forEach(item -> items.add(read.apply(of(item))));
    }
    return items;
  }

  <T> Map<String, T> table(Function<StoredNode, T> read) {
    Map<String, T> table = new LinkedHashMap<>();
    dict().entries().forEach((name, entry) -> table.put(name, read.apply(of(entry))));
    return table;
  }

  IllegalArgumentException unexpected() {
    return new IllegalArgumentException(
        "the stored plan is damaged: "
            + found
                .map(value -> "it has an unexpected " + value.kind())
                .orElse("a part is missing"));
  }

  private <T extends Value> T as(Class<T> kind) {
    return found.filter(kind::isInstance).map(kind::cast).orElseThrow(this::unexpected);
  }
}
