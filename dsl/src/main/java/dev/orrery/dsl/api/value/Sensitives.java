package dev.orrery.dsl.api.value;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * What can be done with the {@linkplain Value.Sensitive sensitive} parts of a value, with no key.
 */
public final class Sensitives {
  /** What is shown in place of a sensitive value. */
  public static final String MASK = "********";

  private Sensitives() {}

  /**
   * Every number and every text in it, but the empty one, is sensitive. Its shape and keys are not.
   */
  public static Value mark(Value value) {
    return mapLeaves(
        value,
        leaf ->
            leaf instanceof Value.Int
                    || leaf instanceof Value.Real
                    || (leaf instanceof Value.Text && leaf.truthy())
                ? new Value.Sensitive(leaf)
                : leaf);
  }

  /** In clear, for someone who may see it. What is still encrypted stays so. */
  public static Value reveal(Value value) {
    return mapLeaves(value, leaf -> leaf instanceof Value.Sensitive marked ? marked.clear() : leaf);
  }

  public static Value.Dict reveal(Value.Dict values) {
    return (Value.Dict) reveal((Value) values);
  }

  /** With {@link #MASK} for each sensitive part. */
  public static Value mask(Value value) {
    return mapLeaves(value, leaf -> isSensitive(leaf) ? Value.of(MASK) : leaf);
  }

  /** Whether any part of it is sensitive. */
  public static boolean isIn(Value value) {
    return first(value, Sensitives::isSensitive).isPresent();
  }

  /** Some part of it that is still encrypted, if any is. */
  public static Optional<Value> encryptedIn(Value value) {
    return first(value, Value.Encrypted.class::isInstance);
  }

  private static boolean isSensitive(Value leaf) {
    return leaf instanceof Value.Sensitive || leaf instanceof Value.Encrypted;
  }

  private static Optional<Value> first(Value value, Predicate<Value> wanted) {
    if (wanted.test(value)) {
      return Optional.of(value);
    }
    Collection<Value> parts =
        value instanceof Value.Dict dict
            ? dict.entries().values()
            : value instanceof Value.Items items ? items.values() : List.of();
    for (Value part : parts) {
      Optional<Value> found = first(part, wanted);
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  /** Changes each part that is neither a list nor a map. What does not change is not copied. */
  @SuppressWarnings("ReferenceEquality")
  public static Value mapLeaves(Value value, UnaryOperator<Value> change) {
    if (value instanceof Value.Dict dict) {
      Value.Dict changed = dict;
      for (Map.Entry<String, Value> entry : dict.entries().entrySet()) {
        Value part = mapLeaves(entry.getValue(), change);
        changed = part == entry.getValue() ? changed : changed.with(entry.getKey(), part);
      }
      return changed;
    }
    if (value instanceof Value.Items items) {
      List<Value> parts = new ArrayList<>(items.values());
      boolean same = true;
      for (int i = 0; i < parts.size(); i++) {
        Value part = mapLeaves(parts.get(i), change);
        same &= parts.set(i, part) == part;
      }
      return same ? items : new Value.Items(parts);
    }
    return change.apply(value);
  }
}
