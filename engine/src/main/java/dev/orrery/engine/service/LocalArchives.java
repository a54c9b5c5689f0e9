package dev.orrery.engine.service;

import dev.orrery.api.Digest;
import dev.orrery.api.Refusal;
import dev.orrery.api.Requester;
import dev.orrery.api.audit.Archive;
import dev.orrery.engine.audit.ArchiveCheck;
import dev.orrery.engine.audit.OwnContent;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.DeploymentChange;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.deployment.ReferencedContent;
import dev.orrery.engine.notification.NotificationStore;
import dev.orrery.engine.read.replay.Baseline;
import dev.orrery.engine.read.replay.HistoryStart;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.read.replay.StateLoader;
import dev.orrery.engine.runtime.DeploymentClient;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.content.UnusedContent;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.spi.storage.HistoryRemoval;
import dev.orrery.spi.storage.Storage;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/** The store's half of archiving: first a sealed event, and only then the removal of rows. */
record LocalArchives(
    DeploymentClient client,
    Storage storage,
    StateLoader stateLoader,
    ContentStore contents,
    UnusedContent unused,
    NotificationStore unsent) {

  CompletionStage<Void> record(String id, Archive archive, Requester by) {
    return client
        .call(
            () ->
                latest(id).equals(Optional.of(archive))
                    ? Optional.<byte[]>empty()
                    : Optional.of(ArchiveCheck.baselineFor(archive, storage, id).stored()))
        .thenCompose(
            baseline ->
                client.submit(id, () -> baseline.flatMap(it -> prepare(id, archive, it, by))));
  }

  private Optional<DeploymentChange> prepare(
      String id, Archive archive, byte[] baseline, Requester by) {
    Deployment state = stateLoader.deploymentOf(id).orMissing(id);
    Optional<Archive> latest = latest(id);
    if (latest.equals(Optional.of(archive))) {
      return Optional.empty();
    }
    if (!latest.map(Archive::export).equals(archive.previous())) {
      throw ArchiveCheck.misfit(archive, id);
    }
    if (state.unfinished().isPresent()) {
      throw state.busy().orElseThrow();
    }
    var unusedDigest = storage.blobs().put(baseline);
    return Optional.of(new DeploymentChange.RecordArchive(archive, state.head().version(), by));
  }

  private Optional<Archive> latest(String id) {
    return HistoryStart.latestRecord(storage.history(), StreamNames.ofDeployment(id))
        .map(DeploymentEvent.HistoryArchived::archive);
  }

  CompletionStage<Void> free(String id) {
    return client.run(
        () -> {
          var unusedRemoval = removal();
          var unusedState = stateLoader.deploymentOf(id).orMissing(id);
          if (finish(id)) {
            unused.remove();
          }
        });
  }

  /** Says whether there was anything left to free. It blocks. */
  private boolean finish(String id) {
    String key = StreamNames.ofDeployment(id);
    Optional<Long> end =
        latest(id).flatMap(last -> HistoryStart.positionOf(last, storage.history(), key));
    end.ifPresent(position -> unsent.hold(id, position));
    return end.map(position -> unused.changing(() -> free(key, position, removal()))).isPresent();
  }

  private HistoryRemoval removal() {
    return storage
        .historyRemoval()
        .orElseThrow(() -> Refusal.unsupported("this storage cannot archive a history"));
  }

  /** The rows go last, since they say what else is left after a crash. */
  private long free(String key, long end, HistoryRemoval removal) {
    List<String> executions = new ArrayList<>();
    Set<Digest> content = new HashSet<>();
    Set<Digest> fileLists = new HashSet<>();
    Set<Digest> ownContent = new HashSet<>();
    Consumer<ReferencedContent> note =
        named -> {
          content.addAll(named.content());
          named.files().ifPresent(fileLists::add);
        };
    storage
        .history()
        .readDeployment(
            key,
            0,
            row -> {
              if (row.position() > end) {
                return;
              }
              JournalEntry entry = JournalEntry.read(row);
              ownContent.addAll(OwnContent.namedBy(entry, contents));
              if (entry instanceof JournalEntry.OfDeployment own) {
                note.accept(own.event().references());
              }
              if (entry.event() instanceof DeploymentEvent.ExecutionStarted started) {
                executions.add(started.order().executionId());
              } else if (entry.event() instanceof DeploymentEvent.HistoryArchived earlier) {
                contents
                    .read(earlier.archive().baseline(), Baseline.class)
                    .references()
                    .forEach(note);
              }
            });
    content.removeAll(ownContent);
    unused.releaseArchived(key, ownContent, content, fileLists);
    removal.removeLogs(executions);
    removal.removeRows(key, end);
    return end;
  }
}
