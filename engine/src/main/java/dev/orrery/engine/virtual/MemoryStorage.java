package dev.orrery.engine.virtual;

import dev.orrery.api.Digest;
import dev.orrery.spi.storage.Blobs;
import dev.orrery.spi.storage.Catalog;
import dev.orrery.spi.storage.History;
import dev.orrery.spi.storage.JournalPlugin;
import dev.orrery.spi.storage.JournalRow;
import dev.orrery.spi.storage.LogLine;
import dev.orrery.spi.storage.Logs;
import dev.orrery.spi.storage.Storage;
import dev.orrery.spi.storage.StoredEvent;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.pekko.actor.typed.ActorSystem;

/** A store in memory, for one thread, whose journal writes can be made to fail. */
public final class MemoryStorage implements Storage, History, Blobs, Logs {
  /** What becomes of a journal write. */
  public enum Fate {
    STORED,
    /** It fails, and nothing is stored. */
    LOST,
    /** It is stored, and its writer is told that it failed. */
    STORED_UNACKNOWLEDGED
  }

  private final List<JournalRow> rows = new ArrayList<>();
  private final Map<String, List<JournalRow>> streams = new HashMap<>();
  private final Map<Digest, byte[]> blobs = new HashMap<>();
  private final List<LogLine> logLines = new ArrayList<>();
  private final MemoryCatalog catalog = new MemoryCatalog();
  private Supplier<Fate> fates = () -> Fate.STORED;
  private long nextNumber = 1;

  /** Asks {@code chosen} about each write from now on. */
  public void decideWritesBy(Supplier<Fate> chosen) {
    fates = chosen;
  }

  /** The whole journal, in order. */
  public List<JournalRow> rows() {
    return Collections.unmodifiableList(rows);
  }

  List<JournalRow> rowsOf(String stream) {
    return streams.getOrDefault(stream, List.of());
  }

  /** Writes atomically, and says whether that is acknowledged. */
  boolean write(String stream, long firstSequence, List<StoredEvent> events) {
    // As a database's primary key would, this fences a second writer.
    Fate fate = firstSequence == rowsOf(stream).size() + 1 ? fates.get() : Fate.LOST;
    if (fate != Fate.LOST) {
      for (int i = 0; i < events.size(); i++) {
        StoredEvent event = events.get(i);
        JournalRow row =
            new JournalRow(
                rows.size() + 1L,
                stream,
                firstSequence + i,
                event.type(),
                event.payload(),
                i == events.size() - 1);
        rows.add(row);
        streams.computeIfAbsent(stream, id -> new ArrayList<>()).add(row);
        event.listings().forEach(catalog::apply);
      }
    }
    return fate == Fate.STORED;
  }

  @Override
  public void readDeployment(String key, long afterPosition, Consumer<JournalRow> reader) {
    rows.stream()
        .filter(row -> row.position() > afterPosition && row.stream().startsWith(key))
        .forEach(reader);
  }

  @Override
  public void readStream(String stream, long afterSequence, Consumer<JournalRow> reader) {
    rowsOf(stream).stream().skip(afterSequence).forEach(reader);
  }

  @Override
  public Digest put(byte[] content) {
    Digest digest = Digest.of(content);
    blobs.put(digest, content.clone());
    return digest;
  }

  @Override
  public Optional<byte[]> get(Digest digest) {
    return Optional.ofNullable(blobs.get(digest)).map(byte[]::clone);
  }

  @Override
  public void append(List<LogLine> lines) {
    logLines.addAll(lines);
  }

  @Override
  public void read(String executionId, Consumer<LogLine> reader) {
    logLines.stream().filter(line -> line.executionId().equals(executionId)).forEach(reader);
  }

  @Override
  public JournalPlugin journalFor(ActorSystem<?> system) {
    return MemoryJournal.attach(this, system);
  }

  @Override
  public History history() {
    return this;
  }

  @Override
  public Blobs blobs() {
    return this;
  }

  @Override
  public Catalog catalog() {
    return catalog;
  }

  @Override
  public Logs logs() {
    return this;
  }

  @Override
  public long reserveNumbers(int count) {
    nextNumber += count;
    return nextNumber - count;
  }

  /** Keeps everything, for the engine that follows a crash. */
  @Override
  public void close() {}
}
