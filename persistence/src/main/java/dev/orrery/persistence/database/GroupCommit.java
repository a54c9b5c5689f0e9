package dev.orrery.persistence.database;

import dev.orrery.api.Refusal;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Gives all the writes that are waiting one transaction and one sync. */
final class GroupCommit implements Lane.Server {
  private final Backend backend;
  private Optional<Boolean> claimed = Optional.empty();
  private @Nullable Sql claimant;

  GroupCommit(Backend backend) {
    this.backend = backend;
  }

  @Override
  public void serve(List<Request<?>> batch, Sql sql) throws SQLException {
    Connection connection = sql.connection();
    connection.setAutoCommit(false);
    renewClaim(sql);
    try {
      for (Request<?> write : batch) {
        write.run(sql);
      }
      sql.flush();
    } catch (SQLException | RuntimeException e) {
      sql.forgetBatches();
      connection.rollback();
      for (Request<?> write : batch) {
        runAlone(write, sql);
      }
    }
    connection.commit();
    if (batch.stream().anyMatch(Request::isDurable)) {
      backend.sync(sql);
    }
    batch.forEach(Request::succeed);
  }

  /** Runs on the writer's thread. */
  boolean claim(boolean shared, Sql sql) throws SQLException {
    if (!claimed.equals(Optional.of(shared))) {
      if (claimed.isPresent()) {
        throw new Refusal(
            Refusal.Reason.BUSY, "that cannot be done while a cluster runs on " + backend.name());
      }
      backend.claim(shared, sql);
      claimed = Optional.of(shared);
      claimant = sql;
    }
    return true;
  }

  /** A claim ends with its connection. */
  private void renewClaim(Sql sql) throws SQLException {
    if (claimed.isPresent() && !sql.equals(claimant)) {
      backend.claim(claimed.get(), sql);
      claimant = sql;
    }
  }

  /** One bad write must not take the others of its batch with it. */
  private void runAlone(Request<?> write, Sql sql) throws SQLException {
    Connection connection = sql.connection();
    Savepoint before = connection.setSavepoint();
    try {
      write.run(sql);
      sql.flush();
    } catch (SQLException | RuntimeException e) {
      sql.forgetBatches();
      write.fail(backend.explain(e));
      connection.rollback(before);
    }
    connection.releaseSavepoint(before);
  }
}
