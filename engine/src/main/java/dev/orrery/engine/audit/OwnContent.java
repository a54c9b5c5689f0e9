package dev.orrery.engine.audit;

import dev.orrery.api.Digest;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.deployment.PlannedPhase;
import dev.orrery.engine.deployment.ReferencedContent;
import dev.orrery.engine.read.replay.Baseline;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.store.content.ContentStore;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Finds the stored content that only one deployment can name, since it names that one's instances
 * or streams.
 */
public final class OwnContent {
  private OwnContent() {}

  public static List<Digest> namedBy(JournalEntry entry, ContentStore contents) {
    if (!(entry.event() instanceof DeploymentEvent event)
        || event instanceof DeploymentEvent.Sealed) {
      return entry.content();
    }
    List<Digest> own = new ArrayList<>(topologies(Stream.of(event.references()), contents));
    if (event instanceof DeploymentEvent.PhaseStarted started) {
      own.addAll(schedules(Stream.of(started.phase()), contents));
    } else if (event instanceof DeploymentEvent.HistoryArchived archived) {
      Baseline baseline = contents.read(archived.archive().baseline(), Baseline.class);
      own.add(archived.archive().baseline());
      own.addAll(topologies(baseline.references().stream(), contents));
      own.addAll(
          schedules(
              baseline.executions().stream().flatMap(each -> each.phases().stream()), contents));
    }
    return own;
  }

  private static List<Digest> topologies(
      Stream<ReferencedContent> references, ContentStore contents) {
    return references
        .flatMap(named -> named.topology().stream())
        .filter(topology -> !contents.layout(topology).topology().instances().isEmpty())
        .toList();
  }

  private static List<Digest> schedules(Stream<PlannedPhase> phases, ContentStore contents) {
    return phases
        .map(PlannedPhase::schedule)
        .filter(
            schedule ->
                contents.schedule(schedule).segments().stream()
                    .anyMatch(each -> each.instanceId().isPresent()))
        .toList();
  }
}
