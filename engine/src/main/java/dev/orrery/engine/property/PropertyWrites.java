package dev.orrery.engine.property;

import dev.orrery.api.Digest;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.dsl.api.value.ValuePath;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * An attempt's changes to one instance, and what must still be true for them to be right.
 *
 * @param expected for each written path that the attempt also read, what it held then
 */
public record PropertyWrites(List<PropertyChange> changes, List<Expectation> expected) {
  public static final PropertyWrites NONE = new PropertyWrites(List.of(), List.of());

  public PropertyWrites {
    changes = List.copyOf(changes);
    expected = List.copyOf(expected);
  }

  /** A path's value, by digest because the value may be large; absent if there was none. */
  public record Expectation(ValuePath path, Optional<Digest> value) {
    static Expectation of(ValuePath path, Value.Dict properties) {
      return new Expectation(
          path,
          path.find(properties)
              .map(found -> Digest.of(ValueJson.write(found).getBytes(StandardCharsets.UTF_8))));
    }
  }

  public boolean isEmpty() {
    return changes.isEmpty();
  }

  public List<ValuePath> paths() {
    return changes.stream().map(PropertyChange::path).toList();
  }

  public boolean touchAny(List<ValuePath> paths) {
    return changes.stream().anyMatch(change -> paths.stream().anyMatch(change.path()::overlaps));
  }

  /** Whether these writes can be made to the properties as they are now, and lose no other. */
  public boolean fit(Value.Dict properties) {
    if (!overtaken(properties).isEmpty()) {
      return false;
    }
    try {
      PropertyChange.applyAll(changes, properties);
      return true;
    } catch (IllegalArgumentException someoneReplacedAParent) {
      return false;
    }
  }

  /** Those of the changes that can be made to these properties, and lose no other. */
  public List<PropertyChange> thatFit(Value.Dict properties) {
    List<ValuePath> lost = overtaken(properties);
    List<PropertyChange> fitting = new ArrayList<>();
    Value.Dict changed = properties;
    for (PropertyChange change : changes) {
      if (!lost.contains(change.path())
          && new PropertyWrites(List.of(change), List.of()).fit(changed)) {
        changed = change.applyTo(changed);
        fitting.add(change);
      }
    }
    return fitting;
  }

  private List<ValuePath> overtaken(Value.Dict properties) {
    return expected.stream()
        .filter(was -> !was.equals(Expectation.of(was.path(), properties)))
        .map(Expectation::path)
        .toList();
  }
}
