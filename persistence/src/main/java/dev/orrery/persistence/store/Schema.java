package dev.orrery.persistence.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.api.Refusal;
import dev.orrery.persistence.database.Sql;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.function.UnaryOperator;

/**
 * Brings the tables up to date: {@code schema-N.sql} leads from version N - 1 to version N.
 *
 * <p>H2 commits each definition by itself, so a script that was cut off runs again from its start.
 * Every statement in it must be safe to repeat.
 */
public final class Schema {
  public static final int VERSION = 1;

  private Schema() {}

  /**
   * Runs the scripts that the store has not seen.
   *
   * @param store names the store in messages
   * @param dialect makes a script, which is written for H2, fit the database
   */
  public static void migrate(Sql sql, String store, UnaryOperator<String> dialect)
      throws SQLException {
    sql.execute("CREATE TABLE IF NOT EXISTS schema_version (version INTEGER PRIMARY KEY)");
    long found = sql.number("SELECT MAX(version) FROM schema_version");
    if (found > VERSION) {
      throw new Refusal(
          Refusal.Reason.UNAVAILABLE,
          "%s was written by a newer Orrery: its schema is version %d, and this one reads up to %d"
              .formatted(store, found, VERSION));
    }
    for (long version = found + 1; version <= VERSION; version++) {
      sql.execute(dialect.apply(script(version)));
      sql.update("INSERT INTO schema_version (version) VALUES (?)", version);
    }
  }

  private static String script(long version) {
    try (InputStream text = Schema.class.getResourceAsStream("schema-" + version + ".sql")) {
      return new String(Objects.requireNonNull(text).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
