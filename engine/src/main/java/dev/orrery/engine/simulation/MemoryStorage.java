package dev.orrery.engine.simulation;

import dev.orrery.api.Digest;
import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.read.replay.HistoryStart;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.read.replay.RememberingHistory;
import dev.orrery.engine.store.content.DecodedContent;
import dev.orrery.engine.store.content.RememberingBlobs;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.spi.storage.Blobs;
import dev.orrery.spi.storage.Catalog;
import dev.orrery.spi.storage.Documents;
import dev.orrery.spi.storage.History;
import dev.orrery.spi.storage.JournalPlugin;
import dev.orrery.spi.storage.JournalRow;
import dev.orrery.spi.storage.Listing;
import dev.orrery.spi.storage.LogLine;
import dev.orrery.spi.storage.Logs;
import dev.orrery.spi.storage.Projections;
import dev.orrery.spi.storage.Safe;
import dev.orrery.spi.storage.Snapshots;
import dev.orrery.spi.storage.Storage;
import dev.orrery.spi.storage.StoredEvent;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.pekko.actor.typed.ActorSystem;

/** A store in memory, for one thread, whose journal writes can be made to fail. */
public final class MemoryStorage
    implements Storage, RememberingHistory, RememberingBlobs, Logs, Snapshots {
  /** What becomes of a journal write. */
  public enum WriteOutcome {
    STORED,
    /** It fails, and nothing is stored. */
    LOST,
    /** It is stored, and its writer is told that it failed. */
    STORED_UNACKNOWLEDGED
  }

  private static final long MOST_COPIED_BYTES = 16 << 20;

  private final List<JournalRow> rows = new ArrayList<>();
  private final Map<String, List<JournalRow>> streams = new HashMap<>();
  private final Map<Digest, FileContent> blobs = new HashMap<>();
  private final List<Projections.NumberedLine> logLines = new ArrayList<>();
  private final MemoryProjections projections = new MemoryProjections(this);
  private final Map<String, byte[]> snapshots = new HashMap<>();
  private final MemorySafe safe = new MemorySafe();
  private final MemoryCatalog catalog = new MemoryCatalog();
  private final MemoryDocuments documents = new MemoryDocuments(catalog);
  private final Map<String, DeploymentReplay> restored = new HashMap<>();
  private final Map<String, HistoryStart> starts = new LinkedHashMap<>();
  private final Map<String, Long> archivedRows = new HashMap<>();
  private final Set<String> deploymentKeys = new LinkedHashSet<>();
  private final Map<Long, JournalEntry> entriesByPosition = new HashMap<>();

  /** Shared with the store's copies. */
  private final DecodedContent decoded;

  private Function<Digest, Optional<FileContent>> elsewhere;
  private Supplier<WriteOutcome> outcomes = () -> WriteOutcome.STORED;
  private BooleanSupplier survives = () -> true;
  private long nextNumber = 1;
  private long position;
  private long lastLineNumber;

  public MemoryStorage() {
    this(digest -> Optional.empty());
  }

  /** A store that looks in {@code elsewhere} for content that it lacks. */
  public MemoryStorage(Function<Digest, Optional<FileContent>> elsewhere) {
    this(elsewhere, new DecodedContent());
  }

  private MemoryStorage(Function<Digest, Optional<FileContent>> elsewhere, DecodedContent decoded) {
    this.elsewhere = elsewhere;
    this.decoded = decoded;
  }

  /** A store with this one's journal and content, which goes its own way from here. */
  public MemoryStorage copy() {
    MemoryStorage copy = new MemoryStorage(elsewhere, decoded);
    copy.blobs.putAll(blobs);
    copy.entriesByPosition.putAll(entriesByPosition);
    starts.values().forEach(copy::beginAt);
    rows.forEach(copy::restore);
    catalog.blueprints().forEach(copy.catalog::putBlueprint);
    copy.snapshots.putAll(snapshots);
    copy.safe.copyFrom(safe);
    copy.documents.copyFrom(documents);
    copy.nextNumber = nextNumber;
    return copy;
  }

  /**
   * An exact copy, which goes its own way from here, with no write decided. It may be taken as soon
   * as a write is stored.
   */
  public MemoryStorage fork() {
    MemoryStorage fork = new MemoryStorage(elsewhere, decoded);
    fork.entriesByPosition.putAll(entriesByPosition);
    fork.rows.addAll(rows);
    streams.forEach((stream, own) -> fork.streams.put(stream, new ArrayList<>(own)));
    fork.blobs.putAll(blobs);
    fork.logLines.addAll(logLines);
    fork.projections.copyFrom(projections);
    fork.snapshots.putAll(snapshots);
    fork.safe.copyFrom(safe);
    fork.catalog.copyFrom(catalog);
    fork.documents.copyFrom(documents);
    restored.forEach((key, replay) -> fork.restored.put(key, replay.copy()));
    fork.starts.putAll(starts);
    fork.archivedRows.putAll(archivedRows);
    fork.deploymentKeys.addAll(deploymentKeys);
    fork.nextNumber = nextNumber;
    fork.position = position;
    fork.lastLineNumber = lastLineNumber;
    return fork;
  }

  /** Comes before the rows of a history that follows an archive. */
  public void beginAt(HistoryStart start) {
    Deployment deployment = start.baseline().deployment();
    String key = StreamNames.ofDeployment(deployment.id());
    starts.put(key, start);
    restored.put(key, start.replay());
    archivedRows.put(key, start.version());
    start
        .baseline()
        .instances()
        .forEach(
            (id, state) ->
                archivedRows.put(StreamNames.ofInstance(deployment.id(), id), state.version()));
    if (deployment.exists()) {
      catalog.apply(new Listing.PutDeployment(deployment.summary()));
      deployment
          .latest()
          .ifPresent(any -> catalog.apply(new Listing.PutExecution(deployment.latestInfo())));
      deployment
          .subscriptions()
          .forEach(
              each -> catalog.apply(new Listing.AddDependency(each.dependencyOf(deployment.id()))));
    }
  }

  public HistoryStart startOf(String key) {
    return starts.getOrDefault(key, HistoryStart.NONE);
  }

  long lastSequenceOf(String stream) {
    return archivedRows.getOrDefault(stream, 0L) + rowsOf(stream).size();
  }

  /** Appends a row of another journal, and makes the lists follow. */
  public void restore(JournalRow row) {
    JournalRow appended = append(row.stream(), row.type(), row.payload(), row.endsWrite());
    if (StreamNames.instanceOf(row.stream()).isEmpty()
        && entryOf(appended) instanceof JournalEntry.OfDeployment own) {
      DeploymentReplay replay =
          restored.computeIfAbsent(row.stream(), stream -> new DeploymentReplay());
      replay.apply(own);
      own.event().listings(replay.deployment()).forEach(catalog::apply);
    }
  }

  /**
   * Has each write from now on decided.
   *
   * @param survives is asked once a write is stored, whether its writer lives to hear of that
   */
  public void decideWritesBy(Supplier<WriteOutcome> chosen, BooleanSupplier survives) {
    this.outcomes = chosen;
    this.survives = survives;
  }

  /** Has content that it lacks looked for there too. */
  public void alsoLookIn(Function<Digest, Optional<FileContent>> other) {
    Function<Digest, Optional<FileContent>> first = elsewhere;
    elsewhere = digest -> first.apply(digest).or(() -> other.apply(digest));
  }

  /** Of every deployment that has journaled anything, oldest first. */
  public List<String> deploymentKeys() {
    return List.copyOf(deploymentKeys);
  }

  /** The whole journal, in order. */
  public List<JournalRow> rows() {
    return Collections.unmodifiableList(rows);
  }

  List<Projections.NumberedLine> lines() {
    return logLines;
  }

  long lastLineNumber() {
    return lastLineNumber;
  }

  @Override
  public Optional<Projections> projections() {
    return Optional.of(projections);
  }

  List<JournalRow> rowsOf(String stream) {
    return streams.getOrDefault(stream, List.of());
  }

  /** Writes atomically, and says whether that is acknowledged. */
  boolean write(String stream, long firstSequence, List<StoredEvent> events) {
    // As a database's primary key would, this fences a second writer.
    WriteOutcome outcome =
        firstSequence == lastSequenceOf(stream) + 1 ? outcomes.get() : WriteOutcome.LOST;
    if (outcome == WriteOutcome.LOST) {
      return false;
    }
    for (int i = 0; i < events.size(); i++) {
      StoredEvent event = events.get(i);
      append(stream, event.type(), event.payload(), i == events.size() - 1);
      event.listings().forEach(this::apply);
    }
    return survives.getAsBoolean() && outcome == WriteOutcome.STORED;
  }

  private void apply(Listing listing) {
    catalog.apply(listing);
    documents.apply(listing);
    if (listing instanceof Listing.Purge purge) {
      rows.removeIf(row -> row.stream().startsWith(purge.key()));
      streams.keySet().removeIf(stream -> stream.startsWith(purge.key()));
      deploymentKeys.remove(purge.key());
      starts.remove(purge.key());
      archivedRows.keySet().removeIf(stream -> stream.startsWith(purge.key()));
      logLines.removeIf(each -> purge.executionIds().contains(each.line().executionId()));
      purge.content().forEach(blobs::remove);
      safe.removeKey(purge.key());
    }
  }

  private JournalRow append(String stream, String type, String payload, boolean endsWrite) {
    List<JournalRow> own = streams.computeIfAbsent(stream, id -> new ArrayList<>());
    JournalRow row =
        new JournalRow(++position, stream, lastSequenceOf(stream) + 1, type, payload, endsWrite);
    rows.add(row);
    own.add(row);
    if (StreamNames.instanceOf(stream).isEmpty()) {
      deploymentKeys.add(stream);
    }
    return row;
  }

  @Override
  public JournalEntry entryOf(JournalRow row) {
    // In a copy, another row may stand where one was purged.
    return entriesByPosition.compute(
        row.position(),
        (position, known) ->
            known != null && known.row().equals(row) ? known : JournalEntry.read(row));
  }

  @Override
  public <T> T decoded(Digest digest, Class<T> type, Supplier<T> decode) {
    return decoded.get(digest, type, decode);
  }

  @Override
  public void readDeployment(String key, long afterPosition, Consumer<JournalRow> reader) {
    rows.stream()
        .filter(row -> row.position() > afterPosition && row.stream().startsWith(key))
        .forEach(reader);
  }

  @Override
  public void readStream(String stream, long afterSequence, Consumer<JournalRow> reader) {
    rowsAfter(stream, afterSequence).forEach(reader);
  }

  @Override
  public Optional<JournalRow> next(String stream, long afterSequence) {
    return rowsAfter(stream, afterSequence).findFirst();
  }

  private Stream<JournalRow> rowsAfter(String stream, long sequence) {
    return rowsOf(stream).stream()
        .skip(Math.max(0, sequence - archivedRows.getOrDefault(stream, 0L)));
  }

  @Override
  public Digest put(byte[] content) {
    Digest digest = Digest.of(content);
    blobs.put(digest, FileContent.of(content.clone()));
    return digest;
  }

  @Override
  public void put(String key, byte[] snapshot) {
    snapshots.put(key, snapshot.clone());
  }

  /** Beyond the first few megabytes, files stay where they are. */
  @Override
  public List<Digest> putFiles(List<FileContent> files) throws IOException {
    List<Digest> digests = new ArrayList<>();
    long bytes = 0;
    for (FileContent file : files) {
      bytes += file.size();
      FileContent kept = bytes > MOST_COPIED_BYTES ? file : FileContent.of(file.get());
      Digest digest = Digest.of(kept);
      blobs.put(digest, kept);
      digests.add(digest);
    }
    return digests;
  }

  @Override
  public Optional<byte[]> get(Digest digest) {
    return getFile(digest).map(FileContent::get);
  }

  @Override
  public Optional<byte[]> get(String key) {
    return Optional.ofNullable(snapshots.get(key)).map(byte[]::clone);
  }

  @Override
  public Optional<FileContent> getFile(Digest digest) {
    return Optional.ofNullable(blobs.get(digest)).or(() -> elsewhere.apply(digest));
  }

  @Override
  public void append(List<LogLine> lines) {
    lines.forEach(
        line -> logLines.add(new Projections.NumberedLine(++lastLineNumber, position, line)));
  }

  @Override
  public long position() {
    return position;
  }

  @Override
  public void removeBefore(Instant time) {
    logLines.removeIf(each -> each.line().time().isBefore(time));
  }

  @Override
  public void read(String executionId, ObjLongConsumer<LogLine> reader) {
    logLines.stream()
        .filter(each -> each.line().executionId().equals(executionId))
        .forEach(each -> reader.accept(each.line(), each.after()));
  }

  @Override
  public JournalPlugin journalFor(ActorSystem<?> system) {
    return MemoryJournal.attach(this, system);
  }

  @Override
  public void claim(boolean shared) {}

  @Override
  public History history() {
    return this;
  }

  @Override
  public Blobs blobs() {
    return this;
  }

  @Override
  public Snapshots snapshots() {
    return this;
  }

  @Override
  public Catalog catalog() {
    return catalog;
  }

  @Override
  public Safe safe() {
    return safe;
  }

  @Override
  public Documents documents() {
    return documents;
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
