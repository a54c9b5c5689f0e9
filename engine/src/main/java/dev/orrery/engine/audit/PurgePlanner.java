package dev.orrery.engine.audit;

import dev.orrery.api.Digest;
import dev.orrery.api.Requester;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.DeploymentChange;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.deployment.PlannedPhase;
import dev.orrery.engine.instance.state.InstanceEvent;
import dev.orrery.engine.read.replay.Baseline;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.journal.EventCodec;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.spi.storage.History;
import dev.orrery.spi.workflow.Schedule;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** Finds what a deleted deployment has left in a store, beside its streams. */
public final class PurgePlanner {
  private PurgePlanner() {}

  /**
   * Content is shared by digest, so it takes only that which names the deployment's own streams.
   */
  public static DeploymentChange.Purge of(
      String id, History history, ContentStore contents, Requester by) {
    Set<String> executions = new LinkedHashSet<>();
    Set<Digest> content = new LinkedHashSet<>();
    AtomicLong version = new AtomicLong();
    history.readStream(
        StreamNames.ofDeployment(id),
        0,
        row -> {
          DeploymentEvent event = ((JournalEntry.OfDeployment) JournalEntry.read(row)).event();
          version.set(row.sequence());
          event
              .references()
              .topology()
              .filter(topology -> !contents.layout(topology).topology().instances().isEmpty())
              .ifPresent(content::add);
          if (event instanceof DeploymentEvent.ExecutionStarted started) {
            executions.add(started.order().executionId());
          } else if (event instanceof DeploymentEvent.HistoryArchived archived) {
            content.addAll(ownContentOf(archived.archive().baseline(), contents));
          } else if (event instanceof DeploymentEvent.Sealed seal) {
            seal.tally().ifPresent(content::add);
          } else if (event instanceof DeploymentEvent.PhaseStarted started
              && namesAnInstance(contents.schedule(started.phase().schedule()))) {
            content.add(started.phase().schedule());
          }
        });
    if (version.get() == 0) {
      throw Deployment.missing(id);
    }
    String recorded = EventCodec.nameOf(InstanceEvent.InputsRecorded.class);
    history.readDeployment(
        StreamNames.ofDeployment(id),
        Long.MIN_VALUE,
        row -> {
          if (row.type().equals(recorded)) {
            content.addAll(JournalEntry.read(row).content());
          }
        });
    return new DeploymentChange.Purge(
        version.get(), List.copyOf(executions), List.copyOf(content), by);
  }

  private static List<Digest> ownContentOf(Digest stored, ContentStore contents) {
    Baseline baseline = contents.read(stored, Baseline.class);
    Stream<Digest> topologies =
        baseline.references().stream()
            .flatMap(named -> named.topology().stream())
            .filter(topology -> !contents.layout(topology).topology().instances().isEmpty());
    Stream<Digest> schedules =
        baseline.executions().stream()
            .flatMap(execution -> execution.phases().stream())
            .map(PlannedPhase::schedule)
            .filter(schedule -> namesAnInstance(contents.schedule(schedule)));
    return Stream.concat(Stream.of(stored), Stream.concat(topologies, schedules)).toList();
  }

  private static boolean namesAnInstance(Schedule schedule) {
    return schedule.segments().stream().anyMatch(each -> each.instanceId().isPresent());
  }
}
