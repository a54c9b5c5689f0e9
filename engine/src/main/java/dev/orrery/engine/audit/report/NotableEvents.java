package dev.orrery.engine.audit.report;

import dev.orrery.api.audit.Audit;
import dev.orrery.api.audit.AuditEvent;
import dev.orrery.api.audit.EventFilter;
import dev.orrery.engine.property.PropertyChange;
import dev.orrery.engine.read.replay.JournalEntry;
import java.util.Set;

/**
 * The events that the page lists, picked in one pass over the history.
 *
 * @param requests what people asked for
 * @param setbacks the outcomes of attempts that failed or were cut off
 */
record NotableEvents(
    LatestItems<AuditEvent> requests, LatestItems<AuditEvent> setbacks, LatestItems<Write> writes) {
  private static final Set<String> REQUESTS =
      Set.of(
          "deployment-created",
          "deployment-revised",
          "deployment-labelled",
          "deployment-deleted",
          "execution-started",
          "execution-resumed",
          "execution-withdrawn",
          "cancel-requested");
  private static final Set<String> SETBACKS =
      Set.of("operation-failed", "operation-rescheduled", "operation-abandoned");

  /** One change to a runtime property. */
  record Write(PropertyChange change, AuditEvent event) {}

  static NotableEvents in(Audit audit) {
    NotableEvents notable =
        new NotableEvents(new LatestItems<>(200), new LatestItems<>(100), new LatestItems<>(300));
    audit.events(EventFilter.ALL, notable::consider);
    return notable;
  }

  private void consider(AuditEvent event) {
    if (REQUESTS.contains(event.row().type())) {
      requests.add(event);
    } else if (SETBACKS.contains(event.row().type())) {
      setbacks.add(event);
    }
    if (JournalEntry.read(event.row()) instanceof JournalEntry.OfInstance own) {
      own.event().changes().forEach(change -> writes.add(new Write(change, event)));
    }
  }
}
