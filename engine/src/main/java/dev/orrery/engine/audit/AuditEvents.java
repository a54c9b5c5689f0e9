package dev.orrery.engine.audit;

import dev.orrery.api.audit.AuditEvent;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.instance.state.InstanceEvent;
import dev.orrery.engine.read.activity.EventMessages;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.read.replay.JournalEntry;
import java.util.Optional;

/** Turns journal entries into the events that an audit lists. */
final class AuditEvents {
  private AuditEvents() {}

  /** Describes the entry that the replay has just applied. */
  static AuditEvent of(JournalEntry entry, DeploymentReplay replay) {
    return HistoryFaultException.blaming(
        entry.row(),
        () ->
            new AuditEvent(
                entry.row(),
                EventMessages.describe(entry, replay),
                requester(entry, replay),
                entry.event() instanceof InstanceEvent.OfAttempt about
                    ? Optional.of(about.attempt().number())
                    : Optional.empty()));
  }

  private static Optional<String> requester(JournalEntry entry, DeploymentReplay replay) {
    if (entry.event() instanceof DeploymentEvent.Requested requested) {
      return Optional.of(requested.requestedBy());
    }
    return entry.event() instanceof InstanceEvent
            || entry.event() instanceof DeploymentEvent.OfExecution
        ? Optional.of(replay.deployment().latest().orElseThrow().spec().requestedBy())
        : Optional.empty();
  }
}
