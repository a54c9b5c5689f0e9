package dev.orrery.spi.storage;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** Reads the journal without an actor. */
public interface History {
  /** How many characters at the start of a stream id name its deployment. */
  int KEY_LENGTH = 24;

  /**
   * Passes on, in journal order, the rows after a position of every stream whose id begins with
   * {@code key}. Memory does not grow with their number.
   */
  void readDeployment(String key, long afterPosition, Consumer<JournalRow> reader);

  /** Passes on, in order, the rows of one stream after a sequence number. */
  void readStream(String stream, long afterSequence, Consumer<JournalRow> reader);

  /**
   * The same journal, which also passes on a row that does not fit the store's own checksum. An
   * audit judges rows by their seals, and says more about a changed one.
   */
  default History unchecked() {
    return this;
  }

  /** The first row of a stream after a sequence number. By default it reads all after that. */
  default Optional<JournalRow> next(String stream, long afterSequence) {
    AtomicReference<JournalRow> first = new AtomicReference<>();
    readStream(stream, afterSequence, row -> first.compareAndSet(null, row));
    return Optional.ofNullable(first.get());
  }
}
