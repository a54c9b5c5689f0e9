package dev.orrery.engine.read.replay;

import dev.orrery.api.Digest;
import dev.orrery.api.Refusal;
import dev.orrery.api.audit.Archive;
import dev.orrery.api.audit.Audit;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.instance.state.Instance;
import dev.orrery.engine.instance.state.InstanceStates;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.journal.EventCodec;
import dev.orrery.engine.store.journal.StoredJson;
import dev.orrery.engine.store.journal.Versioned;
import dev.orrery.spi.storage.History;
import dev.orrery.spi.storage.JournalRow;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;

/** Where every replay of a whole history begins: at nothing, or at the end of its last archive. */
public record HistoryStart(Optional<Archive> archive, Baseline baseline) {
  public static final HistoryStart NONE = new HistoryStart(Optional.empty(), Baseline.NONE);

  private static final String ARCHIVED = EventCodec.nameOf(DeploymentEvent.HistoryArchived.class);

  public static HistoryStart of(History history, ContentStore contents, String key) {
    return after(archiveOf(history, key), contents);
  }

  public static HistoryStart after(Optional<Archive> archive, ContentStore contents) {
    return archive
        .map(last -> new HistoryStart(archive, contents.read(last.baseline(), Baseline.class)))
        .orElse(NONE);
  }

  public static HistoryStart of(Audit audit) {
    Optional<Archive> archive = audit.archive();
    return archive
        .map(
            last ->
                audit
                    .content(last.baseline())
                    .filter(stored -> Digest.of(stored).equals(last.baseline()))
                    .orElseThrow(() -> ContentStore.damaged(last.baseline())))
        .map(stored -> new HistoryStart(archive, StoredJson.read(stored, Baseline.class)))
        .orElse(NONE);
  }

  /** Reads from the start, and again if an archive has meanwhile freed what was being read. */
  public static <T> T read(
      History history, ContentStore contents, String key, Function<HistoryStart, T> reader) {
    return ArchivedMeanwhile.retrying(
        () -> {
          HistoryStart start = of(history, contents, key);
          List<T> result = new ArrayList<>();
          ArchivedMeanwhile.guard(
              history, key, start.version(), () -> result.add(reader.apply(start)));
          return result.get(0);
        });
  }

  /** None while the first event is there, even if an archive has been recorded. */
  public static Optional<Archive> archiveOf(History history, String key) {
    return history
        .next(key, 0)
        .filter(first -> first.sequence() > 1)
        .flatMap(first -> latestRecord(history, key))
        .map(DeploymentEvent.HistoryArchived::archive);
  }

  /** The event of the latest archive. It reads the deployment's own stream. */
  public static Optional<DeploymentEvent.HistoryArchived> latestRecord(
      History history, String key) {
    AtomicReference<JournalRow> latest = new AtomicReference<>();
    history.readStream(
        key,
        0,
        row -> {
          if (row.type().equals(ARCHIVED)) {
            latest.set(row);
          }
        });
    return Optional.ofNullable(latest.get())
        .map(row -> (DeploymentEvent.HistoryArchived) JournalEntry.read(row).event());
  }

  /** The position of an archive's last row, unless all its rows have been freed. */
  public static Optional<Long> positionOf(Archive archive, History history, String key) {
    return history
        .next(key, archive.sequence() - 1)
        .filter(row -> row.sequence() == archive.sequence())
        .map(JournalRow::position);
  }

  /** How many events of the deployment's own stream lie before it. */
  public long version() {
    return baseline.deployment().head().version();
  }

  public Versioned<Instance> instance(String id) {
    return baseline.instances().getOrDefault(id, InstanceStates.UNTOUCHED);
  }

  public DeploymentReplay replay() {
    return new DeploymentReplay(snapshot());
  }

  /** A replay of one instance alone. */
  public DeploymentReplay replayOf(Deployment deployment, String instanceId) {
    return new DeploymentReplay(
        new ReplaySnapshot(deployment, Map.of(instanceId, instance(instanceId))));
  }

  ReplaySnapshot snapshot() {
    return new ReplaySnapshot(baseline.deployment(), baseline.instances());
  }

  /** What to add to a message about something that this history lacks. */
  public String hint() {
    return archive.map(last -> "; " + last.describe()).orElse("");
  }

  /** The refusal to show an execution whose events lie before the start. */
  public Refusal archived(String executionId) {
    return Refusal.notFound(
        "the events of the execution %s were archived%s".formatted(executionId, hint()));
  }
}
