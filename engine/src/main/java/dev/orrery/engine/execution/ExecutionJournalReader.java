package dev.orrery.engine.execution;

import dev.orrery.api.Digest;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.InstanceState;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.deployment.Execution;
import dev.orrery.engine.instance.state.InstanceEvent;
import dev.orrery.engine.instance.state.SegmentId;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.engine.workflow.BuiltInWorkflowContext;
import dev.orrery.spi.storage.History;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.EnumSet;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;

/** What only the journal can tell an execution. Each answer reads a whole stream. */
record ExecutionJournalReader(History history, String deploymentId, Execution current) {
  /** An instance's runtime properties before that phase wrote to them. */
  Value.Dict propertiesBefore(int phase, String instanceId) {
    SegmentId first = new SegmentId(current.number(), phase, 0);
    DeploymentReplay replay = new DeploymentReplay();
    history.readStream(
        StreamNames.ofInstance(deploymentId, instanceId),
        0,
        row -> {
          if (JournalEntry.read(row) instanceof JournalEntry.OfInstance own
              && own.event().step().segmentId().compareTo(first) < 0) {
            replay.apply(own);
          }
        });
    return replay.instance(instanceId).properties();
  }

  /** See {@link BuiltInWorkflowContext#wasCreated}. */
  boolean wasCreated(String instanceId) {
    AtomicReference<InstanceState> reached = new AtomicReference<>(InstanceState.UNINITIALIZED);
    history.readStream(
        StreamNames.ofInstance(deploymentId, instanceId),
        0,
        row -> {
          if (JournalEntry.read(row).event() instanceof InstanceEvent.StateChanged changed
              && changed.state() != InstanceState.STOPPING
              && changed.state() != InstanceState.STOPPED) {
            reached.set(changed.state());
          }
        });
    return EnumSet.range(InstanceState.CREATED, InstanceState.STARTED).contains(reached.get());
  }

  /** See {@link WorkflowContext#layoutBeforeUnfinishedRuns}. */
  Optional<Digest> topologyBeforeUnfinishedRuns() {
    NavigableMap<Integer, Execution> changers = new TreeMap<>();
    DeploymentReplay replay = new DeploymentReplay();
    history.readStream(
        StreamNames.ofDeployment(deploymentId),
        0,
        row -> {
          replay.apply(JournalEntry.read(row));
          replay.deployment().latest().ifPresent(each -> note(each, changers));
        });
    Digest reached = current.topology();
    for (Execution earlier : changers.headMap(current.number(), false).descendingMap().values()) {
      if (earlier.status() == ExecutionStatus.TERMINATED
          || !earlier.spec().implementation().equals(current.spec().implementation())
          || !leftBy(earlier).equals(reached)) {
        break;
      }
      reached = earlier.topology();
    }
    return Optional.of(reached).filter(found -> !found.equals(current.topology()));
  }

  private static void note(Execution execution, Map<Integer, Execution> changers) {
    if (leftBy(execution).equals(execution.topology())) {
      changers.remove(execution.number());
    } else {
      changers.put(execution.number(), execution);
    }
  }

  private static Digest leftBy(Execution execution) {
    return execution.topologyBefore(execution.phases().size());
  }
}
