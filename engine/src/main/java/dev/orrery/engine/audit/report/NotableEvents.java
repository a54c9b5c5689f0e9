package dev.orrery.engine.audit.report;

import dev.orrery.api.audit.Audit;
import dev.orrery.api.audit.AuditEvent;
import dev.orrery.api.audit.EventFilter;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.instance.state.InstanceEvent;
import dev.orrery.engine.property.PropertyChange;
import dev.orrery.engine.read.replay.JournalEntry;

/**
 * The events that the page lists, picked in one pass over the history.
 *
 * @param requests what people asked for
 * @param failedAttempts the outcomes of attempts that failed or were cut off
 */
record NotableEvents(
    LatestItems<AuditEvent> requests,
    LatestItems<AuditEvent> failedAttempts,
    LatestItems<Write> writes) {

  /** One change to a runtime property. */
  record Write(PropertyChange change, AuditEvent event) {}

  static NotableEvents in(Audit audit) {
    NotableEvents notable =
        new NotableEvents(new LatestItems<>(200), new LatestItems<>(100), new LatestItems<>(300));
    audit.events(EventFilter.ALL, notable::consider);
    return notable;
  }

  private void consider(AuditEvent event) {
    Object stored = JournalEntry.read(event.row()).event();
    if (isRequest(stored)) {
      requests.add(event);
    } else if (stored instanceof InstanceEvent.OperationFailed
        || stored instanceof InstanceEvent.OperationRescheduled
        || stored instanceof InstanceEvent.OperationAbandoned) {
      failedAttempts.add(event);
    }
    if (stored instanceof InstanceEvent own) {
      own.changes().forEach(change -> writes.add(new Write(change, event)));
    }
  }

  /** A queued execution is listed once, when it starts. */
  private static boolean isRequest(Object event) {
    return event instanceof DeploymentEvent.ExecutionStarted
        || (event instanceof DeploymentEvent.Requested
            && !(event instanceof DeploymentEvent.ExecutionQueued));
  }
}
