package dev.orrery.persistence.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.api.Refusal;
import dev.orrery.persistence.database.Database;
import dev.orrery.persistence.database.RowChecksum;
import dev.orrery.persistence.database.SqlConnection;
import dev.orrery.spi.storage.History;
import dev.orrery.spi.storage.JournalRow;
import dev.orrery.spi.storage.Listing;
import dev.orrery.spi.storage.StoredEvent;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.pekko.actor.ActorRef;
import org.apache.pekko.persistence.PersistentRepr;

/** The table {@code event_journal}. */
public final class EventTable implements History {
  /** Applies a listing inside the transaction of its event. */
  @FunctionalInterface
  public interface Lister {
    void apply(Listing listing, SqlConnection sql) throws SQLException;
  }

  /** An event as an actor replays it, and its place in the journal. */
  record Replayed(PersistentRepr event, long position) {}

  public static final RowChecksum CHECKSUM =
      new RowChecksum(
          "event_journal",
          2,
          List.of(
              "persistence_id",
              "sequence_number",
              "event_ser_manifest",
              "event_payload",
              "ends_write"));

  static final String INSERT =
      """
      INSERT INTO event_journal (deployment_key, persistence_id, sequence_number, writer,
        write_timestamp, adapter_manifest, event_ser_id, event_ser_manifest, event_payload, ends_write,
        checksum)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
      """;

  // Each query sorts by all the columns of its index. Otherwise H2 reads the whole range for a
  // page.
  private static final String OF_DEPLOYMENT =
      """
      SELECT ordering, persistence_id, sequence_number, event_ser_manifest, event_payload, ends_write,
        checksum
      FROM event_journal WHERE deployment_key = ? AND ordering > ?
      ORDER BY deployment_key, ordering LIMIT ?
      """;
  private static final String OF_STREAM =
      """
      SELECT ordering, persistence_id, sequence_number, event_ser_manifest, event_payload, ends_write,
        checksum, adapter_manifest, writer, write_timestamp
      FROM event_journal WHERE persistence_id = ? AND sequence_number > ? AND sequence_number <= ?
      ORDER BY persistence_id, sequence_number LIMIT ?
      """;
  // H2 reads the whole range for its maximum, so the range begins at what the asker knows.
  private static final String HIGHEST =
      """
      SELECT MAX(sequence_number) FROM event_journal WHERE persistence_id = ? AND sequence_number >= ?
      """;

  private final Database database;
  private final Lister lister;
  private final boolean checked;

  public EventTable(Database database, Lister lister) {
    this(database, lister, true);
  }

  private EventTable(Database database, Lister lister, boolean checked) {
    this.database = database;
    this.lister = lister;
    this.checked = checked;
  }

  @Override
  public History unchecked() {
    return new EventTable(database, lister, false);
  }

  @Override
  public void readDeployment(String key, long afterPosition, Consumer<JournalRow> reader) {
    if (key.length() != KEY_LENGTH) {
      throw new IllegalArgumentException(
          "expected a key of %d characters, but found '%s'".formatted(KEY_LENGTH, key));
    }
    database.scan(
        afterPosition,
        (after, sql) -> sql.list(OF_DEPLOYMENT, this::row, key, after, Database.PAGE_ROWS),
        JournalRow::position,
        reader);
  }

  @Override
  public void readStream(String stream, long afterSequence, Consumer<JournalRow> reader) {
    database.scan(
        afterSequence,
        (after, sql) ->
            sql.list(OF_STREAM, this::row, stream, after, Long.MAX_VALUE, Database.PAGE_ROWS),
        JournalRow::sequence,
        reader);
  }

  @Override
  public Optional<JournalRow> next(String stream, long afterSequence) {
    return database.read(
        sql -> sql.first(OF_STREAM, this::row, stream, afterSequence, Long.MAX_VALUE, 1));
  }

  /** Stores one actor's atomic writes, all or none, so that a failure leaves no gap. */
  CompletableFuture<Integer> append(List<List<PersistentRepr>> writes) {
    return watched(
        database.writeDurablyLater(
            sql -> {
              for (List<PersistentRepr> events : writes) {
                for (int i = 0; i < events.size(); i++) {
                  insert(events.get(i), i == events.size() - 1, sql);
                }
              }
              return writes.size();
            }));
  }

  CompletableFuture<Long> highestSequence(String stream, long from) {
    return watched(database.readLater(sql -> sql.number(HIGHEST, stream, from)));
  }

  CompletableFuture<List<Replayed>> replay(String stream, long after, long last, long limit) {
    return watched(
        database.readLater(sql -> sql.list(OF_STREAM, this::replayed, stream, after, last, limit)));
  }

  /** An actor tries again after any failure, and damage does not pass. */
  private <T> CompletableFuture<T> watched(CompletableFuture<T> answer) {
    return answer.whenComplete(
        (value, failure) -> {
          if (failure instanceof Refusal refusal && refusal.reason() == Refusal.Reason.DAMAGED) {
            database.giveUp(refusal);
          }
        });
  }

  private void insert(PersistentRepr envelope, boolean endsWrite, SqlConnection sql)
      throws SQLException {
    if (!(envelope.payload() instanceof StoredEvent event) || envelope.metadata().isDefined()) {
      throw new IllegalArgumentException(
          "the journal takes only a StoredEvent with no tags or metadata, but found a "
              + envelope.payload().getClass().getName());
    }
    String stream = envelope.persistenceId();
    byte[] payload = event.payload().getBytes(UTF_8);
    sql.later(
        INSERT,
        stream.substring(0, Math.min(KEY_LENGTH, stream.length())),
        stream,
        envelope.sequenceNr(),
        envelope.writerUuid(),
        envelope.timestamp(),
        envelope.manifest(),
        StoredEventSerializer.ID,
        event.type(),
        payload,
        endsWrite,
        CHECKSUM.of(stream, envelope.sequenceNr(), event.type(), payload, endsWrite));
    for (Listing listing : event.listings()) {
      lister.apply(listing, sql);
    }
    event.acts().forEach(act -> ActTable.appendLast(act, database.backend(), sql));
  }

  private JournalRow row(ResultSet result) throws SQLException {
    return row(result, checked);
  }

  static JournalRow row(ResultSet result, boolean checked) throws SQLException {
    byte[] payload = result.getBytes(5);
    JournalRow row =
        new JournalRow(
            result.getLong(1),
            result.getString(2),
            result.getLong(3),
            result.getString(4),
            new String(payload, UTF_8),
            result.getBoolean(6));
    if (checked) {
      Object[] values = {row.stream(), row.sequence(), row.type(), payload, row.endsWrite()};
      CHECKSUM.verify(result.getObject(7), values);
    }
    return row;
  }

  private Replayed replayed(ResultSet result) throws SQLException {
    JournalRow row = row(result);
    PersistentRepr event =
        PersistentRepr.apply(
            new StoredEvent(row.type(), row.payload(), List.of()),
            row.sequence(),
            row.stream(),
            result.getString(8),
            false,
            ActorRef.noSender(),
            result.getString(9));
    return new Replayed(event.withTimestamp(result.getLong(10)), row.position());
  }
}
