package dev.orrery.testkit;

import dev.orrery.api.InstanceState;
import dev.orrery.engine.instance.state.AttemptId;
import dev.orrery.engine.instance.state.InstanceEvent;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.simulation.MemoryStorage;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.engine.workflow.lifecycle.StepCollector;
import dev.orrery.spi.storage.JournalRow;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The instances whose {@code stop} has begun, with no successful {@code start} since, while their
 * state still says {@code started}. A workflow need not set states, and {@code restart} does not.
 */
final class StoppedInstances {
  private static final String STOP = StepCollector.LIFECYCLE + "stop";
  private static final String START = StepCollector.LIFECYCLE + "start";

  private final Set<String> ids = new HashSet<>();
  private final Set<AttemptId> starting = new HashSet<>();
  private long position;

  /** Reads what the journal has gained, so a run that never asks pays nothing. */
  Set<String> in(MemoryStorage storage, String deploymentId) {
    String key = StreamNames.ofDeployment(deploymentId);
    List<JournalRow> rows = storage.rows();
    int from = rows.size();
    while (from > 0 && rows.get(from - 1).position() > position) {
      from--;
    }
    for (JournalRow row : rows.subList(from, rows.size())) {
      position = row.position();
      if (row.stream().startsWith(key)
          && storage.entryOf(row) instanceof JournalEntry.OfInstance own) {
        apply(own.instanceId(), own.event());
      }
    }
    return ids;
  }

  private void apply(String id, InstanceEvent event) {
    if (event instanceof InstanceEvent.OperationStarted begun) {
      if (begun.operation().name().equals(STOP)) {
        ids.add(id);
      } else if (begun.operation().name().equals(START)) {
        starting.add(begun.attempt());
      }
    } else if (event instanceof InstanceEvent.OperationSucceeded done
        && starting.remove(done.attempt())) {
      ids.remove(id);
    } else if (event instanceof InstanceEvent.StateChanged changed
        && changed.state() == InstanceState.STARTING) {
      // From here on the state tells, even of a node that maps no start.
      ids.remove(id);
    }
  }
}
