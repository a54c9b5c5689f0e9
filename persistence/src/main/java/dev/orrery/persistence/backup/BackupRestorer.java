package dev.orrery.persistence.backup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.api.Refusal;
import dev.orrery.api.Requester;
import dev.orrery.api.audit.Act;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.persistence.database.Database;
import dev.orrery.persistence.database.SqlConnection;
import dev.orrery.persistence.journal.ActTable;
import dev.orrery.persistence.store.ExistingObjects;
import dev.orrery.persistence.store.SchemaMigrator;
import dev.orrery.spi.storage.Documents;
import dev.orrery.spi.storage.SealedAct;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;

/** Fills an empty store from a backup, in one transaction. */
public record BackupRestorer(Path file, String store, Requester by) {
  private static final int ROWS_AT_ONCE = 500;
  private static final int LARGE_CELL_BYTES = 32 << 10;
  private static final List<String> NUMBERED = List.of("event_journal", "executions", "log_lines");

  /** A line is copied several times on its way to the database. */
  private static final long LONGEST_LINE = Math.min(Runtime.getRuntime().maxMemory() / 10, 1 << 30);

  private interface Reader {
    void line(Value line) throws SQLException;
  }

  public void into(Database database) {
    database.claim(false);
    database.onOwnConnection(this::fill);
    // H2 syncs only when it is asked to.
    database.writeDurably(sql -> true);
  }

  private boolean fill(SqlConnection sql) throws SQLException {
    for (String table : BackupFile.TABLES) {
      if (!table.equals("counters")
          && sql.first("SELECT 1 FROM " + table + " LIMIT 1", row -> true).isPresent()) {
        throw Refusal.conflict(store + " is not empty, so nothing was restored");
      }
    }
    // The whole file is checked before anything changes. H2 could not undo a new start of a
    // sequence.
    Map<String, Long> restarts = nextOrderings();
    for (String table : NUMBERED) {
      sql.execute(
          "ALTER TABLE %s ALTER COLUMN ordering RESTART WITH %d"
              .formatted(table, restarts.getOrDefault(table, 1L)));
    }
    sql.connection().setAutoCommit(false);
    try {
      sql.execute("DELETE FROM " + BackupFile.rowsOf("counters"));
      insertAll(sql);
      sql.update("DELETE FROM documents WHERE kind = ?", Documents.STORE_ID);
      recordRestore(sql);
      sql.connection().commit();
      return true;
    } catch (SQLException e) {
      // These classes of SQL's states blame the values, a constraint, or the list of columns.
      if (String.valueOf(e.getSQLState()).matches("(2[123]|42(?!501)).*|9000[34]")) {
        throw damaged("a row does not fit its table");
      }
      throw e;
    } finally {
      sql.connection().rollback();
    }
  }

  private void recordRestore(SqlConnection sql) throws SQLException {
    String acts = "SELECT 1 FROM event_journal WHERE persistence_id IN (?, ?) LIMIT 1";
    if (sql.number(acts, SealedAct.TENANT_STREAM, SealedAct.STORE_STREAM) == 0) {
      ExistingObjects.register(sql);
    }
    Act restore = Act.of(Act.Subject.STORE, Act.Action.RESTORED, "", by, Instant.now());
    ActTable.append(restore.withDetail("from " + file.getFileName()), sql);
  }

  /** For each table, the number after its highest first cell. */
  private Map<String, Long> nextOrderings() throws SQLException {
    Map<String, Long> restarts = new HashMap<>();
    AtomicReference<Value.Dict> latest = new AtomicReference<>(Value.Dict.EMPTY);
    read(
        line -> {
          if (line instanceof Value.Dict head) {
            latest.set(head);
            return;
          }
          Value.Dict head = Objects.requireNonNull(latest.get());
          List<Value> cells = ((Value.Items) line).values();
          if (cells.size() != columnsIn(head).size()) {
            throw damaged("a row does not fit its table");
          } else if (cells.get(0) instanceof Value.Int ordering) {
            restarts.merge(
                head.get("table").map(Value::display).orElse(""),
                Math.max(1, Math.incrementExact(ordering.value().longValueExact())),
                Math::max);
          }
        });
    return restarts;
  }

  private void insertAll(SqlConnection sql) throws SQLException {
    AtomicReference<String> insert = new AtomicReference<>("");
    AtomicLong rows = new AtomicLong();
    read(
        line -> {
          if (line instanceof Value.Dict head) {
            insert.set(insertFor(head, sql));
          } else {
            Object[] cells =
                ((Value.Items) line).values().stream().map(BackupFile::storedOf).toArray();
            sql.later(Objects.requireNonNull(insert.get()), cells);
            boolean large =
                Stream.of(cells)
                    .anyMatch(
                        cell -> cell instanceof byte[] bytes && bytes.length > LARGE_CELL_BYTES);
            if (rows.incrementAndGet() % ROWS_AT_ONCE == 0 || large) {
              sql.flush();
            }
          }
        });
    sql.flush();
  }

  /** No name from the file reaches SQL unless the store has it too. */
  private String insertFor(Value.Dict head, SqlConnection sql) throws SQLException {
    String table =
        head.get("table")
            .map(Value::display)
            .filter(BackupFile.TABLES::contains)
            .orElseThrow(() -> damaged("it names an unknown table"));
    try (Statement query = sql.connection().createStatement();
        ResultSet none = query.executeQuery("SELECT * FROM " + table + " LIMIT 0")) {
      // Later versions have only added tables, and columns that may be null.
      List<Value> columns = columnsIn(head);
      if (!BackupFile.namesOf(none.getMetaData()).containsAll(columns)) {
        throw damaged("it has unknown columns for " + table);
      }
      return "INSERT INTO %s (%s) VALUES (%s)"
          .formatted(
              table,
              String.join(", ", columns.stream().map(Value::display).toList()),
              String.join(", ", Collections.nCopies(columns.size(), "?")));
    }
  }

  private static List<Value> columnsIn(Value.Dict head) {
    return ((Value.Items) head.get("columns").orElse(Value.none())).values();
  }

  /** Passes on the lines between the first and the last. Reading to the end checks gzip's sum. */
  private void read(Reader reader) throws SQLException {
    try (BoundedLines lines =
        new BoundedLines(
            new InputStreamReader(new GZIPInputStream(Files.newInputStream(file), 1 << 16), UTF_8),
            LONGEST_LINE)) {
      requireKnown(next(lines));
      for (Value line = next(lines); !line.equals(BackupFile.END); line = next(lines)) {
        reader.line(line);
      }
      if (lines.readLine() != null) {
        throw damaged("something follows its end");
      }
    } catch (NoSuchFileException e) {
      throw new Refusal(Refusal.Reason.NOT_FOUND, "there is no file " + file, e);
    } catch (BoundedLines.TooLong e) {
      throw Refusal.unsupported(
          "cannot restore %s: a row is over %d MiB, the most that fits this heap; raise -Xmx"
              .formatted(file, LONGEST_LINE >> 20));
    } catch (IOException
        | IllegalArgumentException
        | ClassCastException
        | IndexOutOfBoundsException
        | ArithmeticException e) {
      throw damaged("it is damaged, or no backup");
    }
  }

  private void requireKnown(Value firstLine) {
    long schema =
        ((Value.Int) ((Value.Dict) firstLine).get("schema").orElse(Value.none()))
            .value()
            .longValueExact();
    if (!firstLine.equals(BackupFile.firstLineOf(schema)) || schema < 1) {
      throw damaged("it is no backup");
    }
    if (schema > SchemaMigrator.VERSION) {
      throw Refusal.unsupported(
          "cannot restore %s: a newer Orrery wrote it, with schema version %d, and this one reads up to %d"
              .formatted(file, schema, SchemaMigrator.VERSION));
    }
  }

  private static Value next(BoundedLines lines) throws IOException {
    return ValueJson.parseInput(Objects.requireNonNullElse(lines.readLine(), ""));
  }

  private Refusal damaged(String why) {
    return new Refusal(
        Refusal.Reason.DAMAGED,
        "cannot restore %s: %s; use another copy, or an earlier backup".formatted(file, why));
  }
}
