package dev.orrery.engine.audit;

import dev.orrery.api.audit.AuditEvent;
import dev.orrery.engine.activity.Narrator;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.deployment.Order;
import dev.orrery.engine.instance.InstanceEvent;
import dev.orrery.engine.replay.Entry;
import dev.orrery.engine.replay.Replay;
import java.util.Optional;

/** A replay that can say what each event meant. */
final class Retelling {
  private final String deploymentId;
  private final Replay replay = new Replay();

  Retelling(String deploymentId) {
    this.deploymentId = deploymentId;
  }

  Replay replay() {
    return replay;
  }

  /** Tells the entry that the replay has just applied. */
  AuditEvent tell(Entry entry) {
    return Breach.blaming(
        entry.row(),
        () -> entry instanceof Entry.OfInstance own ? tell(own) : tell((Entry.OfDeployment) entry));
  }

  /** What the latest execution was asked to do. */
  Order order() {
    return replay.deployment().latest().orElseThrow().order();
  }

  private AuditEvent tell(Entry.OfInstance entry) {
    String id = entry.instanceId();
    return new AuditEvent(
        entry.row(),
        Narrator.tell(deploymentId, order().executionId(), id, entry.event(), replay.instance(id)),
        Optional.of(order().requestedBy()),
        entry.event() instanceof InstanceEvent.OfAttempt about
            ? Optional.of(about.attempt().number())
            : Optional.empty());
  }

  private AuditEvent tell(Entry.OfDeployment entry) {
    return new AuditEvent(
        entry.row(),
        Narrator.tell(entry.event(), replay.deployment()),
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
