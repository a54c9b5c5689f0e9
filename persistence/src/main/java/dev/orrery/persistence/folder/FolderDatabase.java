package dev.orrery.persistence.folder;

import static java.util.Objects.requireNonNull;

import dev.orrery.api.Refusal;
import dev.orrery.persistence.database.Backend;
import dev.orrery.persistence.database.Database;
import dev.orrery.persistence.database.Sql;
import dev.orrery.persistence.store.Counter;
import dev.orrery.persistence.store.Schema;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** An embedded H2 database in a data folder. */
public final class FolderDatabase implements Backend {
  /**
   * H2 opens a file that was cut short as it was at some earlier time, and says nothing. This count
   * is also kept outside the file, so that the loss shows.
   */
  private static final Counter CLOSINGS = new Counter("closings", 0);

  private final Path path;
  private final Refusals refusals;
  private final Connections connections;
  private final SpaceReuse space = new SpaceReuse();
  private @Nullable DataFolder folder;

  /** H2 closes a database with its last connection. */
  private @Nullable Sql anchor;

  private volatile boolean changed;

  private FolderDatabase(Path path) {
    this.path = path;
    refusals = new Refusals(path);
    connections = new Connections(path);
  }

  public static Database open(Path folder) {
    return new Database(new FolderDatabase(folder.toAbsolutePath().normalize()));
  }

  @Override
  public String name() {
    return refusals.name();
  }

  @Override
  public void open() throws SQLException {
    // H2 would take the one for the start of a setting, and the other for a separator.
    for (char character : new char[] {';', '\\'}) {
      if (path.toString().indexOf(character) >= 0) {
        throw refusals.unusablePath(character);
      }
    }
    try {
      folder = DataFolder.claim(path, refusals);
      long noted = folder.noted();
      if (noted > 0 && !folder.hasDatabase()) {
        throw refusals.damaged("journal.mv.db is missing or empty", null);
      }
      if (noted == 0) {
        folder.discardHalfAHeader();
      }
      folder.secureDatabaseFile();
      anchor = new Sql(connect());
      Schema.migrate(anchor, name(), script -> script);
      if (CLOSINGS.read(anchor) < noted) {
        throw refusals.damaged("journal.mv.db has lost its latest changes", null);
      }
    } catch (IOException | SQLException | RuntimeException e) {
      Refusal refusal = explain(e);
      abandon(refusal);
      throw refusal;
    }
  }

  @Override
  public Connection connect() throws SQLException {
    return connections.open();
  }

  @Override
  public void sync(Sql sql) throws SQLException {
    sql.update("CHECKPOINT SYNC");
    changed = true;
    space.afterSync(Connections.engineOf(sql.connection()).getStore().getMvStore());
  }

  @Override
  public Refusal explain(Throwable failure) {
    return refusals.explain(failure);
  }

  @Override
  public void close() throws SQLException {
    try (DataFolder held = requireNonNull(folder);
        Sql unused = anchor) {
      if (changed) {
        finish(held);
      }
    } catch (IOException e) {
      throw explain(e);
    }
  }

  /** Has its own connection, since the anchor is dead if H2 has once failed to write. */
  private void finish(DataFolder held) throws SQLException, IOException {
    try (Sql sql = new Sql(connect())) {
      long closings = CLOSINGS.add(1, sql);
      sync(sql);
      space.release();
      held.note(closings);
      if (Compaction.pays(held.databaseFile(), sql)) {
        sql.execute("SHUTDOWN COMPACT");
        held.secureDatabaseFile();
      }
    }
  }

  /** Lets go without H2's tidying up, which would cut off what it cannot read of a damaged file. */
  private void abandon(Refusal reason) {
    try (DataFolder unused = folder;
        Sql sql = anchor) {
      if (sql != null) {
        sql.execute("SHUTDOWN IMMEDIATELY");
      }
    } catch (IOException | SQLException e) {
      reason.addSuppressed(e);
    }
  }
}
