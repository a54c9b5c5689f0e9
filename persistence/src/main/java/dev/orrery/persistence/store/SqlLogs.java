package dev.orrery.persistence.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.api.LogLevel;
import dev.orrery.persistence.database.Database;
import dev.orrery.persistence.database.SqlConnection;
import dev.orrery.spi.storage.LogLine;
import dev.orrery.spi.storage.Logs;
import dev.orrery.spi.storage.Projections;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.ObjLongConsumer;

/** The table {@code log_lines}. A message is kept as bytes, since a script may print a NUL. */
record SqlLogs(Database database) implements Logs {
  private static final long PAGE_BYTES = 4 << 20;

  private static final String INSERT =
      """
      INSERT INTO log_lines (execution_id, deployment_id, logged_at, after_position, operation, level, message)
      VALUES (?, ?, ?, ?, ?, ?, ?)
      """;
  private static final String OF_EXECUTION =
      """
      SELECT * FROM log_lines WHERE execution_id = ? AND ordering > ?
      ORDER BY execution_id, ordering LIMIT ?
      """;

  @Override
  public void append(List<LogLine> lines) {
    if (!lines.isEmpty()) {
      database.write(sql -> insert(lines, sql));
    }
  }

  @Override
  public void read(String executionId, ObjLongConsumer<LogLine> reader) {
    database.scan(
        0,
        (after, sql) ->
            sql.list(OF_EXECUTION, SqlLogs::numbered, executionId, after, Database.PAGE_ROWS),
        Projections.NumberedLine::number,
        numbered -> reader.accept(numbered.line(), numbered.after()));
  }

  /** The next lines of all executions. A page ends early if its lines are large. */
  List<Projections.NumberedLine> between(long after, long upTo) {
    String range = " FROM log_lines WHERE ordering > ? AND ordering <= ? ORDER BY ordering LIMIT ?";
    return database.read(
        sql -> {
          int count = 0;
          long bytes = 0;
          for (long size :
              sql.list(
                  "SELECT OCTET_LENGTH(message)" + range,
                  row -> row.getLong(1),
                  after,
                  upTo,
                  Database.PAGE_ROWS)) {
            count += bytes < PAGE_BYTES ? 1 : 0;
            bytes += size;
          }
          return sql.list("SELECT *" + range, SqlLogs::numbered, after, upTo, count);
        });
  }

  @Override
  public long position() {
    return database.read(SqlLogs::position);
  }

  private static long position(SqlConnection sql) throws SQLException {
    return sql.number("SELECT MAX(ordering) FROM event_journal");
  }

  /** Lines are roughly in the order of their times, so this deletes pages from the start. */
  @Override
  public void removeBefore(Instant time) {
    String oldest =
        "SELECT MAX(ordering) FROM (SELECT ordering FROM log_lines ORDER BY ordering LIMIT ?) oldest";
    String delete = "DELETE FROM log_lines WHERE ordering <= ? AND logged_at < ?";
    int removed;
    do {
      removed =
          database.write(
              sql ->
                  sql.update(delete, sql.number(oldest, Database.PAGE_ROWS), time.toEpochMilli()));
    } while (removed > 0);
  }

  private static int insert(List<LogLine> lines, SqlConnection sql) throws SQLException {
    sql.flush();
    long after = position(sql);
    for (LogLine line : lines) {
      sql.later(
          INSERT,
          line.executionId(),
          line.deploymentId(),
          line.time().toEpochMilli(),
          after,
          line.operation().map(ColumnCodecs::json).orElse(null),
          line.level().label(),
          line.message().getBytes(UTF_8));
    }
    return lines.size();
  }

  private static Projections.NumberedLine numbered(ResultSet row) throws SQLException {
    return new Projections.NumberedLine(
        row.getLong("ordering"),
        row.getLong("after_position"),
        new LogLine(
            ColumnCodecs.instant(row, "logged_at"),
            row.getString("deployment_id"),
            row.getString("execution_id"),
            Optional.ofNullable(row.getString("operation")).map(ColumnCodecs::operation),
            ColumnCodecs.labelled(LogLevel.class, row.getString("level")),
            new String(row.getBytes("message"), UTF_8)));
  }
}
