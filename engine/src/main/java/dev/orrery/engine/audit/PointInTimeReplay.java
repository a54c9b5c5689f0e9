package dev.orrery.engine.audit;

import dev.orrery.api.Refusal;
import dev.orrery.api.audit.Moment;
import dev.orrery.api.audit.Snapshot;
import dev.orrery.dsl.api.RuntimeFacts;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.read.functions.JournaledFacts;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.read.replay.HistoryStart;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.content.PlanRevision;
import dev.orrery.spi.storage.JournalRow;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** Replays a history up to a moment. Rows after that are not decoded. */
final class PointInTimeReplay {
  private final Moment moment;
  private final HistoryRowReader rows;
  private final DeploymentReplay replay;
  private final String hint;
  private final Set<String> midWrite = new HashSet<>();
  private Optional<JournalEntry> first = Optional.empty();
  private Optional<JournalEntry> applied = Optional.empty();
  private long lastPosition;
  private boolean arrived;

  private PointInTimeReplay(String deploymentId, HistoryStart start, Moment moment) {
    this.replay = start.replay();
    this.hint = start.hint();
    this.moment = moment;
    this.rows = new HistoryRowReader(deploymentId, start);
  }

  /** A snapshot, with the plan and the files that the deployment then had. */
  record Reached(Snapshot snapshot, PlanRevision revision) {}

  static Snapshot to(Moment moment, HistorySource source, ContentStore contents) {
    return reach(moment, source, contents).snapshot();
  }

  static Reached reach(Moment moment, HistorySource source, ContentStore contents) {
    PointInTimeReplay reader = new PointInTimeReplay(source.deploymentId(), source.start(), moment);
    source.rows(reader::add);
    JournalEntry last = reader.reached(source.deploymentId());
    return HistoryFaultException.blaming(
        last.row(),
        () ->
            new Reached(
                reader.snapshot(last, contents),
                reader.replay.deployment().revision().orElseThrow().ofPlan()));
  }

  private void add(JournalRow row) {
    lastPosition = row.position();
    boolean mayStop = midWrite.isEmpty();
    arrived |= mayStop && applied.isPresent() && liesBeyond(row);
    if (arrived) {
      return;
    }
    JournalEntry entry = rows.read(row);
    first = first.or(() -> Optional.of(entry));
    arrived =
        mayStop
            && moment instanceof Moment.Time at
            && entry.time().truncatedTo(ChronoUnit.MILLIS).isAfter(at.time());
    if (!arrived) {
      replay.apply(entry);
      applied = Optional.of(entry);
      if (row.endsWrite()) {
        midWrite.remove(row.stream());
      } else {
        midWrite.add(row.stream());
      }
    }
  }

  private boolean liesBeyond(JournalRow row) {
    return moment instanceof Moment.First
        || (moment instanceof Moment.Position at && row.position() > at.position());
  }

  private JournalEntry reached(String deploymentId) {
    JournalEntry start = first.orElseThrow(() -> Deployment.missing(deploymentId));
    long firstPosition = start.row().position();
    if (moment instanceof Moment.Position at
        && (at.position() < firstPosition || at.position() > lastPosition)) {
      throw Refusal.invalid(
          "position %d is out of range: the history of '%s' runs from %d to %d%s"
              .formatted(at.position(), deploymentId, firstPosition, lastPosition, hint));
    }
    if (applied.isEmpty() && moment instanceof Moment.Time at) {
      throw Refusal.invalid(
          "%s is out of range: the history of '%s' begins at %s%s"
              .formatted(
                  at.time(), deploymentId, start.time().truncatedTo(ChronoUnit.MILLIS), hint));
    }
    return applied.orElseThrow();
  }

  private Snapshot snapshot(JournalEntry last, ContentStore contents) {
    Deployment deployment = replay.deployment();
    Layout layout = contents.layout(deployment.topology());
    RuntimeFacts facts = new JournaledFacts(replay::info, replay.states());
    return new Snapshot(
        last.row().position(),
        last.time(),
        deployment.info().orElseThrow(),
        deployment.latest().map(any -> deployment.latestInfo()),
        layout.topology(),
        replay.instancesIn(layout),
        DeploymentReplay.evaluate(layout, layout.plan().outputs(), facts),
        DeploymentReplay.evaluate(layout, layout.plan().capabilities(), facts));
  }
}
