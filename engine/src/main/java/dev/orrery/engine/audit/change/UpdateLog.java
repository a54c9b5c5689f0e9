package dev.orrery.engine.audit.change;

import dev.orrery.api.audit.AuditEvent;
import dev.orrery.api.audit.Differences;
import dev.orrery.engine.store.content.PlanRevision;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/** The latest times that a deployment's plan, inputs or files changed. */
public final class UpdateLog {
  private static final int KEPT = 20;

  /**
   * One change, over all the phases of its execution.
   *
   * @param event the first that was part of it
   */
  public record Update(AuditEvent event, PlanRevision from, PlanRevision to) {}

  private final RevisionComparison revisions;
  private final Deque<Update> kept = new ArrayDeque<>();
  private Optional<PlanRevision> present;
  private long dropped;

  /** A history that follows an archive begins with a revision. */
  public UpdateLog(RevisionComparison revisions, Optional<PlanRevision> first) {
    this.present = first;
    this.revisions = revisions;
  }

  /** Takes each of the deployment's own events, with its revision after that event. */
  public void add(AuditEvent event, PlanRevision after) {
    PlanRevision before = present.orElse(after);
    present = Optional.of(after);
    if (!revisions.differ(before, after)) {
      return;
    }
    Update latest = kept.peekFirst();
    Optional<String> execution = event.activity().executionId();
    if (latest != null
        && execution.isPresent()
        && execution.equals(latest.event().activity().executionId())) {
      kept.removeFirst();
      kept.addFirst(new Update(latest.event(), latest.from(), after));
    } else {
      kept.addFirst(new Update(event, before, after));
    }
    if (kept.size() > KEPT) {
      kept.removeLast();
      dropped++;
    }
  }

  public List<Update> newestFirst() {
    return List.copyOf(kept);
  }

  public long dropped() {
    return dropped;
  }

  public Differences changesOf(Update update) {
    return revisions.withInputs(update.from(), update.to());
  }
}
