package dev.orrery.engine.execution;

import dev.orrery.api.Digest;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.Execution;
import dev.orrery.engine.instance.state.StepId;
import dev.orrery.engine.read.replay.BaselineBuilder;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.read.replay.HistoryStart;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.engine.workflow.BuiltInWorkflowContext;
import dev.orrery.spi.storage.History;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;

/** What only the journal can tell an execution. Each answer reads a whole stream. */
record ExecutionJournalReader(
    History history, ContentStore contents, String deploymentId, Execution current) {
  /** An instance's runtime properties before that phase wrote to them. */
  Value.Dict propertiesBefore(int phase, String instanceId) {

    return fromStart(
        start -> {
          DeploymentReplay replay = start.replayOf(Deployment.NONE, instanceId);
          AtomicBoolean reached = new AtomicBoolean();
          history.readStream(
              StreamNames.ofInstance(deploymentId, instanceId),
              replay.versionOf(instanceId),
              row -> {
                if (!reached.get()
                    && JournalEntry.read(row) instanceof JournalEntry.OfInstance own) {
                  StepId step = own.event().step();
                  if (step.execution() == current.number() && step.phase() >= phase) {
                    reached.set(true);
                  } else {
                    replay.apply(own);
                  }
                }
              });
          return replay.instance(instanceId).properties();
        });
  }

  /** See {@link BuiltInWorkflowContext#wasCreated}. */
  boolean wasCreated(String instanceId) {
    return fromStart(
        start -> {
          AtomicBoolean created =
              new AtomicBoolean(start.baseline().created().contains(instanceId));
          history.readStream(
              StreamNames.ofInstance(deploymentId, instanceId),
              start.instance(instanceId).version(),
              row -> BaselineBuilder.saysCreated(JournalEntry.read(row)).ifPresent(created::set));
          return created.get();
        });
  }

  /** See {@link WorkflowContext#layoutBeforeUnfinishedRuns}. */
  Optional<Digest> topologyBeforeUnfinishedRuns() {
    List<Execution> changes =
        fromStart(
            start -> {
              BaselineBuilder past = new BaselineBuilder(start);
              history.readStream(
                  StreamNames.ofDeployment(deploymentId),
                  start.version(),
                  row -> past.add(JournalEntry.read(row)));
              return past.build().topologyChanges();
            });
    Digest reached = current.topology();
    for (int i = changes.size() - 1; i >= 0; i--) {
      Execution earlier = changes.get(i);
      if (earlier.number() >= current.number()) {
        continue;
      }
      if (!earlier.spec().implementation().equals(current.spec().implementation())
          || !earlier.topologyAtEnd().equals(reached)) {
        break;
      }
      reached = earlier.topology();
    }
    return Optional.of(reached).filter(found -> !found.equals(current.topology()));
  }

  private <T> T fromStart(Function<HistoryStart, T> reader) {
    return HistoryStart.read(history, contents, StreamNames.ofDeployment(deploymentId), reader);
  }
}
