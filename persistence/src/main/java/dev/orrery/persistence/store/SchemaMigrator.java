package dev.orrery.persistence.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.api.Refusal;
import dev.orrery.persistence.database.SqlConnection;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.function.UnaryOperator;

/**
 * Brings the tables up to date: {@code schema.sql} makes them, and {@code migration-N.sql} leads
 * from version N - 1 to version N.
 *
 * <p>A store with no version gets all the scripts, since an older Orrery may have begun to make it.
 * So a statement must do nothing where its work is done.
 */
public final class SchemaMigrator {
  public static final int VERSION = 2;
  private static final int FIRST_WITH_ACTS = 2;

  private SchemaMigrator() {}

  /**
   * Runs the scripts that the store has not seen.
   *
   * @param store names the store in messages
   * @param dialect makes a script, which is written for H2, fit the database
   */
  public static void migrate(SqlConnection sql, String store, UnaryOperator<String> dialect)
      throws SQLException {
    long found = versionOf(sql);
    if (found > VERSION) {
      throw new Refusal(
          Refusal.Reason.UNAVAILABLE,
          "%s was written by a newer Orrery: its schema is version %d, and this one reads up to %d"
              .formatted(store, found, VERSION));
    }
    if (found == 0) {
      sql.execute(dialect.apply(script("schema.sql")));
    }
    for (long version = Math.max(found, 1) + 1; version <= VERSION; version++) {
      sql.execute(dialect.apply(script("migration-" + version + ".sql")));
      if (version == FIRST_WITH_ACTS && found > 0) {
        ExistingObjects.register(sql);
      }
      sql.update("INSERT INTO schema_version (version) VALUES (?)", version);
    }
  }

  /** Zero for a store that has yet to be made. */
  public static long versionOf(SqlConnection sql) throws SQLException {
    sql.execute("CREATE TABLE IF NOT EXISTS schema_version (version INTEGER PRIMARY KEY)");
    return sql.number("SELECT MAX(version) FROM schema_version");
  }

  private static String script(String name) {
    try (InputStream text = SchemaMigrator.class.getResourceAsStream(name)) {
      return new String(Objects.requireNonNull(text).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
