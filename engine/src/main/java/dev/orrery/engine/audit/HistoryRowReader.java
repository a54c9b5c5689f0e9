package dev.orrery.engine.audit;

import dev.orrery.api.Refusal;
import dev.orrery.engine.read.replay.HistoryStart;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.spi.storage.JournalRow;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;

/** Reads one deployment's rows in turn, and stops at one that is out of place or unreadable. */
final class HistoryRowReader {
  private final String key;
  private final Map<String, Long> sequences = new LinkedHashMap<>();
  private final Function<JournalRow, JournalEntry> decoder;
  private long position;

  HistoryRowReader(HistorySource source, HistoryStart start) {
    this(source.deploymentId(), start, source::entryOf);
  }

  HistoryRowReader(String deploymentId, HistoryStart start) {
    this(deploymentId, start, JournalEntry::read);
  }

  private HistoryRowReader(
      String deploymentId, HistoryStart start, Function<JournalRow, JournalEntry> decoder) {
    this.decoder = decoder;
    key = StreamNames.ofDeployment(deploymentId);
    if (start.archive().isPresent()) {
      sequences.put(key, start.version());
    }
    start
        .baseline()
        .instances()
        .forEach(
            (id, state) ->
                sequences.put(StreamNames.ofInstance(deploymentId, id), state.version()));
  }

  /** Passes on the whole history. */
  static void readAll(HistorySource source, Consumer<JournalEntry> reader) {
    HistoryRowReader rows = new HistoryRowReader(source, source.start());
    source.rows(row -> reader.accept(rows.read(row)));
  }

  /** Passes on the deployment's own events, and does not decode those of its instances. */
  static void readOwn(HistorySource source, Consumer<JournalEntry.OfDeployment> reader) {
    readOwn(source.deploymentId(), source.start(), source::rows, reader);
  }

  static void readOwn(
      String deploymentId,
      HistoryStart start,
      Consumer<Consumer<JournalRow>> history,
      Consumer<JournalEntry.OfDeployment> reader) {
    HistoryRowReader rows = new HistoryRowReader(deploymentId, start);
    history.accept(
        row -> {
          if (StreamNames.instanceOf(row.stream()).isEmpty()) {
            reader.accept((JournalEntry.OfDeployment) rows.read(row));
          }
        });
  }

  JournalEntry read(JournalRow row) {
    String stream = row.stream();
    if (!stream.startsWith(key)
        || (stream.length() > key.length() && stream.charAt(key.length()) != '/')) {
      throw HistoryFaultException.at(row, "is in no stream of this deployment");
    }
    long expected = sequences.getOrDefault(stream, 0L) + 1;
    if (row.sequence() > expected) {
      throw HistoryFaultException.in(
          stream,
          expected,
          row.sequence() - 1,
          "missing, or moved behind position " + row.position());
    }
    if (row.sequence() < expected) {
      throw HistoryFaultException.at(row, "stands where event " + expected + " should");
    }
    if (row.position() <= position) {
      throw HistoryFaultException.at(row, "stands behind position " + position);
    }
    sequences.put(stream, expected);
    position = row.position();
    try {
      return decoder.apply(row);
    } catch (Refusal e) {
      throw HistoryFaultException.at(
          row, "cannot be read: " + Objects.requireNonNull(e.getCause()).getMessage());
    }
  }

  /** The last sequence number of each stream so far. */
  Map<String, Long> sequences() {
    return Collections.unmodifiableMap(sequences);
  }
}
