package dev.orrery.engine.property;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.spi.plugin.RuntimeProperties;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** One instance's runtime properties during one attempt: what it saw, read and wrote. */
public final class Draft implements RuntimeProperties {
  private final String instanceId;
  private final boolean writable;
  private final Set<ValuePath> read = new LinkedHashSet<>();
  private final List<Change> changes = new ArrayList<>();
  private Value.Dict seen;
  private Value.Dict current;

  public Draft(String instanceId, Value.Dict seen, boolean writable) {
    this.instanceId = instanceId;
    this.writable = writable;
    this.seen = seen;
    this.current = seen;
  }

  @Override
  public synchronized Optional<Value> get(ValuePath path) {
    // Reading back its own write makes an attempt depend on nobody else's.
    if (changes.stream().noneMatch(change -> path.startsWith(change.path()))) {
      read.add(path);
    }
    return path.find(current);
  }

  @Override
  public void set(ValuePath path, Value value) {
    write(new Change.Put(path, value));
  }

  @Override
  public void remove(ValuePath path) {
    write(new Change.Remove(path));
  }

  private synchronized void write(Change change) {
    if (!writable) {
      throw new IllegalStateException(
          "the runtime properties of %s are read-only in this operation".formatted(instanceId));
    }
    current = change.applyTo(current);
    if (change instanceof Change.Put) {
      changes.removeIf(earlier -> earlier.path().startsWith(change.path()));
    }
    changes.add(change);
  }

  /** What is still to be stored. */
  public synchronized Writes writes() {
    List<Writes.Expectation> expected =
        changes.stream()
            .map(Change::path)
            .distinct()
            .filter(written -> read.stream().anyMatch(written::overlaps))
            .map(written -> Writes.Expectation.of(written, seen))
            .toList();
    return new Writes(changes, expected);
  }

  /** Notes that these of its writes are stored now, and need not be again. */
  public synchronized void stored(Writes writes) {
    seen = Change.applyAll(writes.changes(), seen);
    writes.changes().forEach(changes::remove);
  }
}
