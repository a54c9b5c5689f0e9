package dev.orrery.engine.audit;

import dev.orrery.api.ExecutionStatus;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.deployment.Execution;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.spi.storage.JournalRow;
import java.util.Optional;

/** Checks that each event is one that the engine could have journaled after those before it. */
final class HistoryValidator {
  private final String deploymentId;
  private final ContentStore contents;
  private final DeploymentReplay replay = new DeploymentReplay();
  private Optional<PhaseRules> phase = Optional.empty();
  private boolean sealDue;

  HistoryValidator(String deploymentId, ContentStore contents) {
    this.deploymentId = deploymentId;
    this.contents = contents;
  }

  /** Throws a {@link HistoryFaultException} if the entry is not legal. */
  void add(JournalEntry entry) {
    JournalRow row = entry.row();
    boolean isSeal =
        entry instanceof JournalEntry.OfDeployment own
            && own.event() instanceof DeploymentEvent.Sealed;
    require(
        isSeal == sealDue,
        row,
        isSeal ? "seals nothing that had ended" : "stands in a seal's place");
    if (entry instanceof JournalEntry.OfInstance own) {
      PhaseRules rules =
          phase.orElseThrow(
              () -> HistoryFaultException.at(row, "lies outside any execution's phases"));
      rules.check(own);
      replay.apply(own);
      rules.note(own);
      return;
    }
    DeploymentEvent event = ((JournalEntry.OfDeployment) entry).event();
    check(event, replay.deployment(), row);
    replay.apply(entry);
    sealDue = !isSeal && replay.deployment().unfinished().isEmpty();
    require(!sealDue || !row.endsWrite(), row, "lacks its seal");
  }

  private void check(DeploymentEvent event, Deployment before, JournalRow row) {
    boolean idle = before.unfinished().isEmpty();
    if (event instanceof DeploymentEvent.DeploymentCreated created) {
      require(!before.exists(), row, "creates a deployment that exists");
      require(created.deploymentId().equals(deploymentId), row, "creates another deployment");
    } else if (!(event instanceof DeploymentEvent.Sealed)) {
      require(before.exists(), row, "is about a deployment that does not exist");
    }
    if (event instanceof DeploymentEvent.DeploymentDeleted) {
      require(before.busy().isEmpty(), row, "comes during an execution");
    } else if (event instanceof DeploymentEvent.DeploymentRevised revised) {
      boolean same = revised.revision().topology().equals(before.topology());
      require(idle || same, row, "replaces the instances during an execution");
    } else if (event instanceof DeploymentEvent.ExecutionStarted started) {
      require(idle, row, "comes during another execution");
      require(started.execution() == before.executions() + 1, row, "is not the next execution");
      require(
          before.queue().isEmpty() || before.queue().get(0).equals(started.order()),
          row,
          "jumps the queue");
    } else if (event instanceof DeploymentEvent.Subscribed) {
      require(!idle, row, "comes outside any execution");
    } else if (event instanceof DeploymentEvent.ExecutionQueued) {
      require(before.busy().isPresent(), row, "waits for nothing");
    } else if (event instanceof DeploymentEvent.ExecutionWithdrawn withdrawn) {
      require(before.queue().contains(withdrawn.order()), row, "is about no queued execution");
    } else if (event instanceof DeploymentEvent.ExecutionResumed resumed) {
      require(
          before.busy().isEmpty()
              && before
                  .latest()
                  .filter(
                      latest ->
                          latest.number() == resumed.execution()
                              && latest.status() != ExecutionStatus.TERMINATED)
                  .isPresent(),
          row,
          "resumes what cannot be resumed");
    } else if (event instanceof DeploymentEvent.OfExecution about) {
      require(
          !idle && about.execution() == before.executions(), row, "is about no running execution");
      check(about, before.unfinished().orElseThrow(), row);
    }
  }

  private void check(DeploymentEvent.OfExecution event, Execution execution, JournalRow row) {
    boolean cancelled = execution.cancellation().isPresent();
    if (event instanceof DeploymentEvent.PhaseStarted started) {
      require(started.index() == execution.phases().size(), row, "is not the next phase");
      require(!cancelled, row, "begins a phase after a cancel");
      phase.ifPresent(rules -> rules.checkEnd(row, cancelled));
      phase =
          Optional.of(
              new PhaseRules(started, contents.schedule(started.phase().schedule()), replay));
    } else if (event instanceof DeploymentEvent.ExecutionEnded ended) {
      ExecutionStatus status = ended.conclusion().status();
      require(status.hasEnded(), row, "has a status that is no end");
      require(cancelled || status != ExecutionStatus.CANCELLED, row, "follows no cancel");
      phase.ifPresent(rules -> rules.checkEnd(row, cancelled));
      phase = Optional.empty();
    }
  }

  static void require(boolean rule, JournalRow row, String otherwise) {
    if (!rule) {
      throw HistoryFaultException.at(row, otherwise);
    }
  }
}
