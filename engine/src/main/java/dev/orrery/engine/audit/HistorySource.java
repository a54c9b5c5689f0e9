package dev.orrery.engine.audit;

import dev.orrery.api.Digest;
import dev.orrery.api.Refusal;
import dev.orrery.api.audit.Archive;
import dev.orrery.engine.read.replay.HistoryStart;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.spi.storage.Blobs;
import dev.orrery.spi.storage.JournalRow;
import java.util.Optional;
import java.util.function.Consumer;

/** Where a deployment's history is kept. Nothing that comes from it is trusted. */
interface HistorySource extends Blobs {
  String deploymentId();

  /** The archive that its rows follow. */
  Optional<Archive> follows();

  /** The state before its first row. */
  default HistoryStart start() {
    try {
      return HistoryStart.after(follows(), new ContentStore(this));
    } catch (Refusal e) {
      throw e.reason() == Refusal.Reason.DAMAGED ? unreadableStart(e) : e;
    } catch (IllegalArgumentException e) {
      throw unreadableStart(e);
    }
  }

  private static HistoryFaultException unreadableStart(RuntimeException cause) {
    return HistoryFaultException.of(
        "the state at the end of its archive cannot be read: " + cause.getMessage());
  }

  /** Throws a fault unless each of its parts ends in the state with which the next begins. */
  default void checkJoins() {}

  /** Passes on every row after the start, in journal order. */
  void rows(Consumer<JournalRow> reader);

  default JournalEntry entryOf(JournalRow row) {
    return JournalEntry.read(row);
  }

  /** Whether the blueprint's files are kept here too. */
  boolean holdsFiles();

  /** A later row of the stream, which its actor would recover although {@link #rows} lacks it. */
  Optional<JournalRow> hiddenAfter(String stream, long sequence);

  @Override
  default Digest put(byte[] content) {
    throw new UnsupportedOperationException("an audit stores nothing");
  }
}
