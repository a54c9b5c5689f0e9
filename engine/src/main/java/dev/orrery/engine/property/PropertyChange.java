package dev.orrery.engine.property;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import java.util.ArrayList;
import java.util.List;

/** One write to an instance's runtime properties. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "op")
@JsonSubTypes({
  @JsonSubTypes.Type(value = PropertyChange.Put.class, name = "put"),
  @JsonSubTypes.Type(value = PropertyChange.Remove.class, name = "remove")
})
public sealed interface PropertyChange {
  ValuePath path();

  /**
   * The properties after this change.
   *
   * @throws IllegalArgumentException if they have no place for it
   */
  Value.Dict applyTo(Value.Dict properties);

  /** The changes that set these keys and then remove those. */
  static List<PropertyChange> of(Value.Dict values, List<String> removed) {
    List<PropertyChange> changes = new ArrayList<>();
    values.entries().forEach((key, value) -> changes.add(new Put(ValuePath.of(key), value)));
    removed.forEach(key -> changes.add(new Remove(ValuePath.of(key))));
    return List.copyOf(changes);
  }

  static Value.Dict applyAll(List<PropertyChange> changes, Value.Dict properties) {
    Value.Dict result = properties;
    for (PropertyChange change : changes) {
      result = change.applyTo(result);
    }
    return result;
  }

  /** Sets a value. */
  record Put(ValuePath path, Value value) implements PropertyChange {
    @Override
    public Value.Dict applyTo(Value.Dict properties) {
      return path.set(properties, value);
    }
  }

  /** Removes a key. */
  record Remove(ValuePath path) implements PropertyChange {
    @Override
    public Value.Dict applyTo(Value.Dict properties) {
      return path.remove(properties);
    }
  }
}
