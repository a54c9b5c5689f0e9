package dev.orrery.engine.audit;

import dev.orrery.api.audit.AuditEvent;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.deployment.ExecutionSpec;
import dev.orrery.engine.instance.state.InstanceEvent;
import dev.orrery.engine.read.activity.EventMessages;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.read.replay.JournalEntry;
import java.util.Optional;

/** A replay that can say what each event meant. */
final class DescribingReplay {
  private final String deploymentId;
  private final DeploymentReplay replay = new DeploymentReplay();

  DescribingReplay(String deploymentId) {
    this.deploymentId = deploymentId;
  }

  DeploymentReplay replay() {
    return replay;
  }

  /** Tells the entry that the replay has just applied. */
  AuditEvent tell(JournalEntry entry) {
    return HistoryFaultException.blaming(
        entry.row(),
        () ->
            entry instanceof JournalEntry.OfInstance own
                ? tell(own)
                : tell((JournalEntry.OfDeployment) entry));
  }

  /** What the latest execution was asked to do. */
  ExecutionSpec order() {
    return replay.deployment().latest().orElseThrow().spec();
  }

  private AuditEvent tell(JournalEntry.OfInstance entry) {
    String id = entry.instanceId();
    return new AuditEvent(
        entry.row(),
        EventMessages.describe(
            deploymentId, order().executionId(), id, entry.event(), replay.instance(id)),
        Optional.of(order().requestedBy()),
        entry.event() instanceof InstanceEvent.OfAttempt about
            ? Optional.of(about.attempt().number())
            : Optional.empty());
  }

  private AuditEvent tell(JournalEntry.OfDeployment entry) {
    return new AuditEvent(
        entry.row(),
        EventMessages.describe(entry.event(), replay.deployment()),
        userOf(entry.event()),
        Optional.empty());
  }

  private Optional<String> userOf(DeploymentEvent event) {
    if (event instanceof DeploymentEvent.Requested requested) {
      return Optional.of(requested.requestedBy());
    }
    return event instanceof DeploymentEvent.OfExecution
        ? Optional.of(order().requestedBy())
        : Optional.empty();
  }
}
