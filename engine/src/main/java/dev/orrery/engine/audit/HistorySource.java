package dev.orrery.engine.audit;

import dev.orrery.api.Digest;
import dev.orrery.spi.storage.Blobs;
import dev.orrery.spi.storage.JournalRow;
import java.util.Optional;
import java.util.function.Consumer;

/** Where a deployment's history is kept. Nothing that comes from it is trusted. */
interface HistorySource extends Blobs {
  String deploymentId();

  /** Passes on every row, in journal order. */
  void rows(Consumer<JournalRow> reader);

  /** Whether the blueprint's files are kept here too. */
  boolean holdsFiles();

  /** A later row of the stream, which its actor would recover although {@link #rows} lacks it. */
  Optional<JournalRow> hiddenAfter(String stream, long sequence);

  @Override
  default Digest put(byte[] content) {
    throw new UnsupportedOperationException("an audit stores nothing");
  }
}
