package dev.orrery.persistence.folder;

import dev.orrery.api.Refusal;
import dev.orrery.persistence.database.SqlConnection;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.function.Consumer;
import org.h2.Driver;
import org.h2.api.ErrorCode;
import org.h2.engine.Constants;
import org.h2.engine.Database;
import org.h2.engine.SessionLocal;
import org.h2.jdbc.JdbcConnection;
import org.h2.mvstore.DataUtils;
import org.h2.mvstore.MVStore;
import org.h2.mvstore.MVStoreException;
import org.h2.util.JdbcUtils;
import org.jspecify.annotations.Nullable;

/**
 * One H2 file, reached through the classes that H2 does not promise to keep. Only the file system,
 * {@link CheckedFiles} and {@link CheckedChannel}, uses such classes too.
 */
final class H2Internals {
  /** As in the POM. This class and {@link ChunkFooter} are tested with no other. */
  private static final String VERSION = "2.4.240";

  private static final int SYNCS_PER_SWEEP = 64;
  private static final int LIVE_PERCENT = 50;
  private static final int MOVED_BYTES = 1 << 20;

  private static final String SETTINGS =
      String.join(
          ";",
          // With a delay, a background thread writes the file, and a sync could overtake it.
          "WRITE_DELAY=0",
          // Actors still write while the JVM's shutdown hooks run.
          "DB_CLOSE_ON_EXIT=FALSE",
          // Pekko's read journal asks for names in lower case.
          "DATABASE_TO_UPPER=FALSE",
          // Every query has one index that fits it, so statistics would only cost time.
          "ANALYZE_AUTO=0",
          // H2 would spend 200 ms of every close on this. Compaction decides when it pays.
          "MAX_COMPACT_TIME=0",
          "TRACE_LEVEL_FILE=0",
          "TRACE_LEVEL_SYSTEM_OUT=0");

  /** A version whose space H2 may not reuse. After a failed write, the file is another store. */
  private record Pinned(MVStore store, MVStore.TxCounter version) {}

  private final String url;
  private final List<JdbcConnection> given = new ArrayList<>();
  private @Nullable Database latest;
  private @Nullable Pinned pinned;
  private long syncs;

  /** H2 adds {@code .mv.db} to the name. */
  H2Internals(Path name) {
    requireVersion(Constants.VERSION);
    url = "jdbc:h2:file:" + CheckedFiles.nameOf(name) + ";" + SETTINGS;
  }

  static void requireVersion(String found) {
    if (!found.equals(VERSION)) {
      throw Refusal.unsupported(
          "a data folder needs H2 %s, and the class path has H2 %s".formatted(VERSION, found));
    }
  }

  synchronized Connection open() throws SQLException {
    try {
      JdbcConnection connection = (JdbcConnection) new Driver().connect(url, new Properties());
      latest = engineOf(connection);
      given.removeIf(each -> each.getSession() == null);
      given.add(connection);
      return connection;
    } catch (SQLException e) {
      if (e.getErrorCode() != ErrorCode.DATABASE_ALREADY_OPEN_1 || latest == null) {
        throw e;
      }
      // After a failed write, each old connection has H2 forget the database by its name. So H2
      // can forget the successor, which then keeps the file locked against all new connections.
      latest.shutdownImmediately();
      latest = null;
      given.forEach(JdbcUtils::closeSilently);
      return open();
    }
  }

  /** Closes the connection's database without writing anything more. */
  static void abort(Connection connection) throws SQLException {
    engineOf(connection).shutdownImmediately();
    JdbcUtils.closeSilently(connection);
  }

  /** Syncs the file, says which version is now safe, and then lets H2 reuse the space before it. */
  void sync(long closings, SqlConnection sql, Consumer<FileVersion> whenSynced)
      throws SQLException {
    MVStore store = storeOf(sql.connection());
    // Another connection may commit after the sync.
    FileVersion synced = versionOf(closings, store);
    sql.update("CHECKPOINT SYNC");
    whenSynced.accept(synced);
    reuseSpace(store);
  }

  /**
   * Keeps the open file in proportion to what it holds. Each commit writes a new chunk, which H2
   * can overwrite only when no page in it is live. H2 leaves moving such pages to a thread that it
   * does not start when commits are written at once. What this moves is written with the next
   * commit.
   */
  private void reuseSpace(MVStore store) {
    Pinned synced = new Pinned(store, store.registerVersionUsage());
    unpin();
    pinned = synced;
    // H2 waits 45 s for the disk before it reuses space. Keeping what was synced is as safe.
    store.setRetentionTime(0);
    if (++syncs % SYNCS_PER_SWEEP == 0) {
      store.compact(LIVE_PERCENT, MOVED_BYTES);
    }
  }

  /** Lets go of the version that was synced last. */
  void unpin() {
    if (pinned != null) {
      pinned.store().deregisterVersionUsage(pinned.version());
      pinned = null;
    }
  }

  static FileVersion versionOf(long closings, Connection connection) throws SQLException {
    return versionOf(closings, storeOf(connection));
  }

  /** The version of a closed file, which this only reads. */
  static FileVersion versionOf(long closings, Path file) {
    try (MVStore store =
        new MVStore.Builder().fileName(CheckedFiles.nameOf(file)).readOnly().open()) {
      return versionOf(closings, store);
    }
  }

  private static FileVersion versionOf(long closings, MVStore store) {
    return new FileVersion(
        closings, store.getFileStore().getCreationTime(), store.getCurrentVersion());
  }

  static boolean isCorruption(Throwable failure) {
    return failure instanceof MVStoreException store
        && (store.getErrorCode() == DataUtils.ERROR_FILE_CORRUPT
            || store.getErrorCode() == DataUtils.ERROR_CHUNK_NOT_FOUND);
  }

  private static MVStore storeOf(Connection connection) throws SQLException {
    return engineOf(connection).getStore().getMvStore();
  }

  private static Database engineOf(Connection connection) throws SQLException {
    return ((SessionLocal) connection.unwrap(JdbcConnection.class).getSession()).getDatabase();
  }
}
