package dev.orrery.engine.property;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.spi.plugin.RuntimeProperties;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One instance's runtime properties during one attempt: what it saw, read and wrote. */
public final class PropertyDraft implements RuntimeProperties {
  /** Well within what the journal's JSON reads back. */
  private static final int DEEPEST = 500;

  private final String instanceId;
  private final boolean writable;
  private final Set<ValuePath> read = new LinkedHashSet<>();
  private final List<PropertyChange> changes = new ArrayList<>();
  private Value.Dict seen;
  private Value.Dict current;

  public PropertyDraft(String instanceId, Value.Dict seen, boolean writable) {
    this.instanceId = instanceId;
    this.writable = writable;
    this.seen = seen;
    this.current = seen;
  }

  @Override
  public synchronized Optional<Value> get(ValuePath path) {
    if (dependsOnOthersAt(path)) {
      read.add(path);
    }
    return path.find(current);
  }

  /** Reading back its own write makes an attempt depend on nobody else's. */
  public synchronized boolean dependsOnOthersAt(ValuePath path) {
    return changes.stream().noneMatch(change -> path.startsWith(change.path()));
  }

  /** Puts its writes on top of newer properties, if it has read nothing yet. */
  public synchronized void catchUp(Value.Dict latest) {
    if (read.isEmpty() && new PropertyWrites(changes, List.of()).fit(latest)) {
      seen = latest;
      current = PropertyChange.applyAll(changes, latest);
    }
  }

  /** Begins again from these properties, without the writes that are not stored. */
  public synchronized void restart(Value.Dict latest) {
    seen = latest;
    current = latest;
    read.clear();
    changes.clear();
  }

  @Override
  public void set(ValuePath path, Value value) {
    if (isDeeperThan(DEEPEST - path.steps().size(), value)) {
      throw new IllegalArgumentException(
          "runtime properties may be nested at most " + DEEPEST + " deep");
    }
    write(new PropertyChange.Put(path, value));
  }

  public static boolean isTooDeep(Value value) {
    return isDeeperThan(DEEPEST, value);
  }

  private static boolean isDeeperThan(int depth, Value value) {
    Collection<Value> parts =
        value instanceof Value.Dict dict
            ? dict.entries().values()
            : value instanceof Value.Items items ? items.values() : List.of();
    for (Value part : parts) {
      if (depth <= 0 || isDeeperThan(depth - 1, part)) {
        return true;
      }
    }
    return depth < 0;
  }

  @Override
  public void remove(ValuePath path) {
    write(new PropertyChange.Remove(path));
  }

  private synchronized void write(PropertyChange change) {
    if (!writable) {
      throw new IllegalStateException(
          "the runtime properties of %s are read-only in this operation".formatted(instanceId));
    }
    current = change.applyTo(current);
    if (change instanceof PropertyChange.Put) {
      changes.removeIf(earlier -> earlier.path().startsWith(change.path()));
    }
    changes.add(change);
  }

  /** What is still to be stored. */
  public synchronized PropertyWrites writes() {
    List<PropertyWrites.Expectation> expected =
        changes.stream()
            .map(PropertyChange::path)
            .distinct()
            .filter(written -> read.stream().anyMatch(written::overlaps))
            .map(written -> PropertyWrites.Expectation.of(written, seen))
            .toList();
    return new PropertyWrites(changes, expected);
  }

  /** Notes that these of its writes are stored now, and need not be again. */
  public synchronized void stored(PropertyWrites writes) {
    seen =
        PropertyChange.applyAll(
            new PropertyWrites(writes.changes(), List.of()).thatFit(seen), seen);
    // By identity: the attempt may have made an equal change since.
    Set<PropertyChange> stored = Collections.newSetFromMap(new IdentityHashMap<>());
    stored.addAll(writes.changes());
    changes.removeIf(stored::contains);
  }
}
