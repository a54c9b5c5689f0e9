package dev.orrery.engine.read.feed;

import dev.orrery.api.Refusal;
import dev.orrery.api.feed.FeedEvent;
import dev.orrery.dsl.api.support.LruMap;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.deployment.ExecutionSpec;
import dev.orrery.engine.instance.state.InstanceEvent;
import dev.orrery.engine.read.replay.HistoryStart;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.store.journal.EventCodec;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.spi.storage.History;
import dev.orrery.spi.storage.Journal;
import dev.orrery.spi.storage.JournalRow;
import dev.orrery.spi.storage.SealedAct;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One consumer's place in the journal. A row names neither its deployment nor its execution, so the
 * reader remembers those from earlier rows, and looks up the ones that it has not seen.
 */
public final class FeedReader {
  private static final int REMEMBERED_DEPLOYMENTS = 4_096;
  private static final String CREATED = EventCodec.nameOf(DeploymentEvent.DeploymentCreated.class);
  private static final String STARTED = EventCodec.nameOf(DeploymentEvent.ExecutionStarted.class);
  private static final String RESUMED = EventCodec.nameOf(DeploymentEvent.ExecutionResumed.class);
  private static final String ARCHIVED = EventCodec.nameOf(DeploymentEvent.HistoryArchived.class);

  /** An execution's names, without its parameters, which may be large. */
  record ExecutionNames(String id, String workflow) {
    static ExecutionNames of(ExecutionSpec spec) {
      return new ExecutionNames(spec.executionId(), spec.workflowId());
    }
  }

  private final Journal journal;
  private final History history;
  private final boolean withActs;
  private final Map<String, String> deployments = new LruMap<>(REMEMBERED_DEPLOYMENTS);
  private final Map<String, ExecutionNames> executions = new LruMap<>(REMEMBERED_DEPLOYMENTS);
  private long position;

  public FeedReader(Journal journal, History history, boolean withActs, long after) {
    this.journal = journal;
    this.history = history;
    this.withActs = withActs;
    this.position = after;
  }

  /** The next events up to a safe position; none if it has reached that. A failure loses none. */
  public List<FeedEvent> next(long upTo) {
    List<FeedEvent> events = new ArrayList<>();
    while (events.isEmpty() && position < upTo) {
      List<JournalRow> rows = journal.rows(position, upTo);
      if (rows.isEmpty() || rows.get(rows.size() - 1).position() - position != rows.size()) {
        // An archive may have taken the start of a later execution from the gap.
        executions.clear();
      }
      if (rows.isEmpty()) {
        position = upTo;
      }
      try {
        for (JournalRow row : rows) {
          read(row).ifPresent(events::add);
          position = row.position();
        }
      } catch (Refusal e) {
        if (events.isEmpty()) {
          throw e;
        }
      }
    }
    return events;
  }

  private Optional<FeedEvent> read(JournalRow row) {
    if (SealedAct.isActStream(row.stream())) {
      return FeedEvents.ofAct(row, withActs);
    }
    String key = StreamNames.keyOf(row.stream());
    JournalEntry entry = JournalEntry.read(row);
    if (entry.event() instanceof DeploymentEvent.DeploymentCreated created) {
      deployments.put(key, created.deploymentId());
    } else if (entry.event() instanceof DeploymentEvent event) {
      event.begins().ifPresent(order -> executions.put(key, ExecutionNames.of(order)));
    }
    Optional<String> deployment = deploymentOf(key);
    Optional<ExecutionNames> execution = Optional.empty();
    boolean inExecution =
        entry.event() instanceof InstanceEvent
            || entry.event() instanceof DeploymentEvent.OfExecution
            || entry.event() instanceof DeploymentEvent.Subscribed;
    if (inExecution) {
      execution = executionAt(key, row.position());
    } else if (entry.event() instanceof DeploymentEvent.OfQueue queued) {
      execution = Optional.of(ExecutionNames.of(queued.order()));
    }
    if (deployment.isPresent() && (execution.isPresent() || !inExecution)) {
      return Optional.of(FeedEvents.of(entry, deployment.get(), execution));
    }
    if (isBeingRemoved(key, row)) {
      return Optional.empty();
    }
    throw JournalEntry.damaged(
        row, "follows no start of its deployment or execution", new NoSuchElementException());
  }

  private Optional<String> deploymentOf(String key) {
    Optional<String> id =
        Optional.ofNullable(deployments.get(key))
            .or(() -> creationOf(key).map(DeploymentEvent.DeploymentCreated::deploymentId))
            .or(() -> latestArchiveOf(key).map(DeploymentEvent.HistoryArchived::deploymentId));
    id.ifPresent(found -> deployments.put(key, found));
    return id;
  }

  private Optional<DeploymentEvent.DeploymentCreated> creationOf(String key) {
    return journal
        .firstOf(key)
        .filter(first -> first.type().equals(CREATED))
        .map(row -> (DeploymentEvent.DeploymentCreated) JournalEntry.read(row).event());
  }

  private Optional<DeploymentEvent.HistoryArchived> latestArchiveOf(String key) {
    return journal
        .lastBefore(Long.MAX_VALUE, key, ARCHIVED)
        .map(row -> (DeploymentEvent.HistoryArchived) JournalEntry.read(row).event());
  }

  private Optional<ExecutionNames> executionAt(String key, long at) {
    Optional<ExecutionNames> execution =
        Optional.ofNullable(executions.get(key))
            .or(() -> lastBegunBefore(at, key).map(ExecutionNames::of));
    execution.ifPresent(found -> executions.put(key, found));
    return execution;
  }

  private Optional<ExecutionSpec> lastBegunBefore(long at, String key) {
    return Stream.of(STARTED, RESUMED)
        .flatMap(type -> journal.lastBefore(at, key, type).stream())
        .sorted(Comparator.comparingLong(JournalRow::position).reversed())
        .flatMap(row -> ((DeploymentEvent) JournalEntry.read(row).event()).begins().stream())
        .findFirst();
  }

  /** Whether a purge or an archive has begun to take the row, which the feed will announce. */
  private boolean isBeingRemoved(String key, JournalRow row) {
    return latestArchiveOf(key)
            .flatMap(archived -> HistoryStart.positionOf(archived.archive(), history, key))
            .filter(last -> row.position() <= last)
            .isPresent()
        || journal.firstOf(key).filter(first -> first.position() <= row.position()).isEmpty();
  }
}
