package dev.orrery.engine.audit;

import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.spi.storage.JournalRow;
import java.util.Optional;

/** Checks that each event is one that the engine could have journaled after those before it. */
final class HistoryValidator {
  private final String deploymentId;
  private final ContentStore contents;
  private final DeploymentReplay replay;
  private Optional<PhaseRules> phase = Optional.empty();
  private boolean sealDue;

  HistoryValidator(String deploymentId, ContentStore contents, DeploymentReplay replay) {
    this.replay = replay;
    this.deploymentId = deploymentId;
    this.contents = contents;
  }

  /** Throws a {@link HistoryFaultException} if the entry is not legal. */
  void add(JournalEntry entry) {
    JournalRow row = entry.row();
    boolean isSeal = entry.event() instanceof DeploymentEvent.Sealed;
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
    boolean creates = event instanceof DeploymentEvent.DeploymentCreated;
    require(
        before.exists() || creates || event instanceof DeploymentEvent.Sealed,
        row,
        "is about a deployment that does not exist");
    event.check(before, (rule, otherwise) -> require(rule, row, otherwise));
    if (event instanceof DeploymentEvent.DeploymentCreated created) {
      require(created.deploymentId().equals(deploymentId), row, "creates another deployment");
    } else if (event instanceof DeploymentEvent.PhaseStarted started) {
      endPhase(before, row);
      phase =
          Optional.of(
              new PhaseRules(started, contents.schedule(started.phase().schedule()), replay));
    } else if (event instanceof DeploymentEvent.ExecutionEnded) {
      endPhase(before, row);
    }
  }

  private void endPhase(Deployment before, JournalRow row) {
    boolean cancelled = before.unfinished().orElseThrow().cancellation().isPresent();
    phase.ifPresent(rules -> rules.checkEnd(row, cancelled));
    phase = Optional.empty();
  }

  static void require(boolean rule, JournalRow row, String otherwise) {
    if (!rule) {
      throw HistoryFaultException.at(row, otherwise);
    }
  }
}
