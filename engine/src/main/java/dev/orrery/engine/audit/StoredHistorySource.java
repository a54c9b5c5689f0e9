package dev.orrery.engine.audit;

import dev.orrery.api.Digest;
import dev.orrery.api.audit.Archive;
import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.engine.read.replay.ArchivedMeanwhile;
import dev.orrery.engine.read.replay.HistoryStart;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.read.replay.RememberingHistory;
import dev.orrery.engine.store.content.RememberingBlobs;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.spi.storage.Blobs;
import dev.orrery.spi.storage.History;
import dev.orrery.spi.storage.JournalRow;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A history in a store, where it may still grow. */
record StoredHistorySource(History history, Blobs blobs, String deploymentId)
    implements HistorySource, RememberingBlobs {
  @Override
  public void rows(Consumer<JournalRow> reader) {
    String key = StreamNames.ofDeployment(deploymentId);
    Optional<Archive> archive = follows();
    long start =
        archive.flatMap(last -> HistoryStart.positionOf(last, history, key)).orElse(Long.MIN_VALUE);
    ArchivedMeanwhile.guard(
        history,
        key,
        archive.map(Archive::sequence).orElse(0L),
        () -> history.readDeployment(key, start, reader));
  }

  @Override
  public JournalEntry entryOf(JournalRow row) {
    return RememberingHistory.entryIn(history, row);
  }

  @Override
  public <T> T decoded(Digest digest, Class<T> type, Supplier<T> decode) {
    return RememberingBlobs.decodedIn(blobs, digest, type, decode);
  }

  @Override
  public Optional<Archive> follows() {
    return HistoryStart.archiveOf(history, StreamNames.ofDeployment(deploymentId));
  }

  @Override
  public Optional<byte[]> get(Digest digest) {
    return blobs.get(digest);
  }

  @Override
  public Optional<FileContent> getFile(Digest digest) {
    return blobs.getFile(digest);
  }

  @Override
  public boolean holdsFiles() {
    return true;
  }

  @Override
  public Optional<JournalRow> hiddenAfter(String stream, long sequence) {
    return history.next(stream, sequence).filter(row -> !isListed(row));
  }

  /** One that a running execution has just written is. */
  private boolean isListed(JournalRow wanted) {
    AtomicBoolean found = new AtomicBoolean();
    history.readDeployment(
        StreamNames.ofDeployment(deploymentId),
        wanted.position() - 1,
        row -> found.compareAndSet(false, row.equals(wanted)));
    return found.get();
  }

  /** Whether there is any row, even if the deployment's own are gone. */
  boolean exists() {
    AtomicBoolean found = new AtomicBoolean();
    history.readStream(StreamNames.ofDeployment(deploymentId), 0, row -> found.set(true));
    if (!found.get()) {
      rows(row -> found.set(true));
    }
    return found.get();
  }
}
