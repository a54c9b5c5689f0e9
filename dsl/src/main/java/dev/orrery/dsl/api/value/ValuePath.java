package dev.orrery.dsl.api.value;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A place inside a value, such as {@code a.b[0].c}. The empty path is the whole value.
 *
 * @param steps a {@link Value.Text} for each key and a {@link Value.Int} for each list index
 */
public record ValuePath(@JsonValue List<Value> steps) {
  public static final ValuePath WHOLE = new ValuePath(List.of());

  private static final Pattern INDEX = Pattern.compile("\\[(\\d{1,9})]");

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  public ValuePath {
    steps = List.copyOf(steps);
  }

  /** The path of these keys, taken as they are: a key may hold a dot. */
  public static ValuePath of(String... keys) {
    return new ValuePath(Arrays.stream(keys).map(Value::of).toList());
  }

  /** Reads the dotted form, {@code a.b[0].c}. */
  public static ValuePath parse(String dotted) {
    List<Value> steps = new ArrayList<>();
    for (String part : dotted.split("\\.", -1)) {
      Deque<Value> indexes = new ArrayDeque<>();
      int end = part.length();
      Matcher last = INDEX.matcher(part);
      for (int open = part.lastIndexOf('[');
          open > 0 && last.region(open, end).matches();
          open = part.lastIndexOf('[', end - 1)) {
        indexes.addFirst(Value.of(Long.parseLong(last.group(1))));
        end = open;
      }
      steps.add(Value.of(part.substring(0, end)));
      steps.addAll(indexes);
    }
    return new ValuePath(steps);
  }

  /** Whether this path is {@code other}, or lies inside it. */
  public boolean startsWith(ValuePath other) {
    int length = other.steps.size();
    return steps.size() >= length && steps.subList(0, length).equals(other.steps);
  }

  /** Whether a write to one of the two paths can change what is at the other. */
  public boolean overlaps(ValuePath other) {
    return startsWith(other) || other.startsWith(this);
  }

  /** What {@code root} holds here, if anything. */
  public Optional<Value> find(Value root) {
    Optional<Value> found = Optional.of(root);
    for (Value step : steps) {
      found = found.flatMap(parent -> child(parent, step));
    }
    return found;
  }

  /**
   * A copy of {@code root} with {@code value} here. Missing maps on the way are made.
   *
   * @throws IllegalArgumentException if the way leads through a scalar or past the end of a list
   */
  public Value.Dict set(Value.Dict root, Value value) {
    if (set(root, 0, value) instanceof Value.Dict changed) {
      return changed;
    }
    throw new IllegalArgumentException(
        "cannot replace a dict with a value of type " + value.kind());
  }

  private Value set(Value parent, int depth, Value value) {
    if (depth == steps.size()) {
      return value;
    }
    Value step = steps.get(depth);
    Optional<Value> child = child(parent, step);
    if (parent instanceof Value.Dict dict && step instanceof Value.Text key) {
      return dict.with(key.value(), set(child.orElse(Value.Dict.EMPTY), depth + 1, value));
    }
    if (parent instanceof Value.Items list
        && step instanceof Value.Int index
        && child.isPresent()) {
      List<Value> items = new ArrayList<>(list.values());
      items.set(index.value().intValue(), set(child.get(), depth + 1, value));
      return new Value.Items(items);
    }
    throw new IllegalArgumentException(
        "cannot set '%s': the %s at '%s' has no place for '%s'"
            .formatted(this, parent.kind(), prefix(depth), step.display()));
  }

  /** A copy of {@code root} without the key that this path ends in, if it has that key. */
  public Value.Dict remove(Value.Dict root) {
    if (steps.isEmpty()) {
      return Value.Dict.EMPTY;
    }
    ValuePath parent = prefix(steps.size() - 1);
    return parent.find(root).orElse(Value.none()) instanceof Value.Dict dict
            && steps.get(steps.size() - 1) instanceof Value.Text key
        ? parent.set(root, dict.without(key.value()))
        : root;
  }

  /** The first {@code length} steps. */
  public ValuePath prefix(int length) {
    return new ValuePath(steps.subList(0, length));
  }

  private static Optional<Value> child(Value parent, Value step) {
    if (parent instanceof Value.Dict dict && step instanceof Value.Text key) {
      return dict.get(key.value());
    }
    if (parent instanceof Value.Items list
        && step instanceof Value.Int index
        && index.value().signum() >= 0
        && index.value().doubleValue() < list.values().size()) {
      return Optional.of(list.values().get(index.value().intValue()));
    }
    return Optional.empty();
  }

  /** The dotted form. */
  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    for (Value step : steps) {
      if (step instanceof Value.Text key) {
        text.append(text.isEmpty() ? "" : ".").append(key.value());
      } else {
        text.append('[').append(step.display()).append(']');
      }
    }
    return text.toString();
  }
}
