package dev.orrery.persistence.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.api.Digest;
import dev.orrery.api.audit.Act;
import dev.orrery.persistence.database.DatabaseBackend;
import dev.orrery.persistence.database.SqlConnection;
import dev.orrery.spi.storage.SealedAct;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Appends acts to their streams in {@code event_journal}. */
public final class ActTable {
  private static final String LATEST =
      """
      SELECT sequence_number, event_payload FROM event_journal
      WHERE persistence_id = ? ORDER BY persistence_id DESC, sequence_number DESC LIMIT 1
      """;

  /** The end of a payload. It is not decoded, so that one damaged act does not stop all changes. */
  private static final Pattern DIGEST = Pattern.compile("\"digest\":\"([0-9a-f]{64})\"}$");

  private record Head(long sequence, Optional<Digest> digest) {}

  private ActTable() {}

  /** Appends the act at the end of the writer's transaction. */
  public static void appendLast(Act act, DatabaseBackend backend, SqlConnection sql) {
    sql.last(
        end -> {
          backend.lockActs(end);
          return append(act, end);
        });
  }

  /** Appends it now, for someone who has the store to themselves. */
  public static int append(Act act, SqlConnection sql) throws SQLException {
    String stream = SealedAct.streamOf(act);
    Head head = sql.first(LATEST, ActTable::head, stream).orElse(new Head(0, Optional.empty()));
    long sequence = head.sequence() + 1;
    byte[] payload = SealedAct.of(act, head.digest()).payload().getBytes(UTF_8);
    return sql.update(
        EventTable.INSERT,
        stream,
        stream,
        sequence,
        "",
        act.at().toEpochMilli(),
        "",
        StoredEventSerializer.ID,
        act.kind(),
        payload,
        true,
        EventTable.CHECKSUM.of(stream, sequence, act.kind(), payload, true));
  }

  private static Head head(ResultSet row) throws SQLException {
    Stream<MatchResult> found = DIGEST.matcher(new String(row.getBytes(2), UTF_8)).results();
    return new Head(row.getLong(1), found.findFirst().map(match -> new Digest(match.group(1))));
  }
}
