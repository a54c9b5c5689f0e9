package dev.orrery.engine.read.replay;

import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.InstanceState;
import dev.orrery.engine.deployment.Execution;
import dev.orrery.engine.instance.state.InstanceEvent;
import java.util.EnumSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;

/** A replay that also keeps what workflows ask of the past, which states do not remember. */
public final class BaselineBuilder {
  private final DeploymentReplay replay;
  private final SortedSet<String> created;
  private final NavigableMap<Integer, Execution> topologyChanges = new TreeMap<>();

  public BaselineBuilder(HistoryStart start) {
    replay = start.replay();
    created = new TreeSet<>(start.baseline().created());
    start.baseline().topologyChanges().forEach(this::note);
  }

  public void add(JournalEntry entry) {
    replay.apply(entry);
    if (entry instanceof JournalEntry.OfInstance own) {
      saysCreated(own)
          .ifPresent(
              is -> {
                if (is) {
                  created.add(own.instanceId());
                } else {
                  created.remove(own.instanceId());
                }
              });
    } else {
      replay.deployment().latest().ifPresent(this::note);
    }
  }

  /** Whether the instance's latest install has got past {@code create}, if the entry tells. */
  public static Optional<Boolean> saysCreated(JournalEntry entry) {
    return entry.event() instanceof InstanceEvent.StateChanged changed
            && changed.state() != InstanceState.STOPPING
            && changed.state() != InstanceState.STOPPED
        ? Optional.of(
            EnumSet.range(InstanceState.CREATED, InstanceState.STARTED).contains(changed.state()))
        : Optional.empty();
  }

  private void note(Execution execution) {
    if (execution.topologyAtEnd().equals(execution.topology())) {
      topologyChanges.remove(execution.number());
    } else if (execution.status() == ExecutionStatus.TERMINATED) {
      topologyChanges.clear();
    } else {
      topologyChanges.put(execution.number(), execution);
    }
  }

  public Baseline build() {
    return new Baseline(
        replay.deployment(),
        new TreeMap<>(replay.snapshot().instances()),
        new TreeSet<>(created),
        List.copyOf(topologyChanges.values()));
  }
}
