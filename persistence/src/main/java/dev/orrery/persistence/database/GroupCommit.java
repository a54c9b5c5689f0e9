package dev.orrery.persistence.database;

import dev.orrery.api.Refusal;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Gives all the writes that are waiting one transaction and one sync. A batch may come again on a
 * new connection, and then no write of it takes effect twice.
 */
final class GroupCommit implements RequestQueue.Worker {
  private final DatabaseBackend backend;
  private final Consumer<Refusal> whenLost;
  private Optional<Boolean> claimedShared = Optional.empty();
  private StoreClaim claim = StoreClaim.IMPLICIT;
  private Optional<Refusal> loss = Optional.empty();
  private @Nullable SqlConnection claimant;
  private List<DatabaseRequest<?>> inDoubt = List.of();

  GroupCommit(DatabaseBackend backend, Consumer<Refusal> whenLost) {
    this.backend = backend;
    this.whenLost = whenLost;
  }

  @Override
  public void serve(List<DatabaseRequest<?>> batch, SqlConnection sql) throws SQLException {
    renewClaim(sql);
    for (DatabaseRequest<?> request : batch) {
      if (request.kind() == DatabaseRequest.Kind.BETWEEN_TRANSACTIONS) {
        runBetweenTransactions(request, sql);
      }
    }
    if (batch.stream().noneMatch(DatabaseRequest::isOpen)) {
      return;
    }
    sql.connection().setAutoCommit(false);
    List<DatabaseRequest<?>> writes =
        batch.stream()
            .filter(write -> write.isOpen() && write.commit() != DatabaseRequest.Commit.DONE)
            .toList();
    runAll(writes, sql);
    commit(writes, sql);
    if (batch.stream().anyMatch(write -> write.kind() == DatabaseRequest.Kind.DURABLE)) {
      backend.sync(sql);
    }
    batch.forEach(DatabaseRequest::succeed);
  }

  @Override
  public boolean needsConnection() {
    return !claim.equals(StoreClaim.IMPLICIT) && loss.isEmpty();
  }

  @Override
  public void leave(SqlConnection sql) throws SQLException {
    if (sql.equals(claimant)) {
      claim.release(sql);
    }
  }

  /** Runs on the writer's thread, outside any transaction. */
  boolean claim(boolean shared, SqlConnection sql) throws SQLException {
    if (!claimedShared.equals(Optional.of(shared))) {
      if (claimedShared.isPresent()) {
        throw new Refusal(
            Refusal.Reason.BUSY, "that cannot be done while a cluster runs on " + backend.name());
      }
      claim = backend.claim(shared, sql);
      claimedShared = Optional.of(shared);
      claimant = sql;
    }
    return true;
  }

  private void renewClaim(SqlConnection sql) throws SQLException {
    if (loss.isPresent()) {
      throw loss.get();
    }
    if (sql.equals(claimant)) {
      return;
    }
    try {
      DatabaseRequest.Commit known =
          claim.renew(sql) ? DatabaseRequest.Commit.DONE : DatabaseRequest.Commit.NONE;
      inDoubt.forEach(write -> write.mark(known));
      inDoubt = List.of();
      claimant = sql;
    } catch (Refusal lost) {
      loss = Optional.of(lost);
      whenLost.accept(lost);
      throw lost;
    }
  }

  private static void runBetweenTransactions(DatabaseRequest<?> request, SqlConnection sql)
      throws SQLException {
    try {
      request.run(sql);
      request.succeed();
    } catch (Refusal refusal) {
      request.fail(refusal);
    }
  }

  private void runAll(List<DatabaseRequest<?>> writes, SqlConnection sql) throws SQLException {
    try {
      backend.beginWrites(sql);
      for (DatabaseRequest<?> write : writes) {
        write.run(sql);
      }
      sql.finish();
    } catch (SQLException | RuntimeException e) {
      if (backend.isOutage(e)) {
        throw e;
      }
      sql.forgetPending();
      sql.connection().rollback();
      backend.beginWrites(sql);
      for (DatabaseRequest<?> write : writes) {
        runAlone(write, sql);
      }
    }
  }

  /** One bad write must not take the others of its batch with it. */
  private void runAlone(DatabaseRequest<?> write, SqlConnection sql) throws SQLException {
    Connection connection = sql.connection();
    Savepoint before = connection.setSavepoint();
    try {
      write.run(sql);
      sql.finish();
    } catch (SQLException | RuntimeException e) {
      if (backend.isOutage(e)) {
        throw e;
      }
      sql.forgetPending();
      write.fail(backend.explain(e));
      connection.rollback(before);
    }
    connection.releaseSavepoint(before);
  }

  private void commit(List<DatabaseRequest<?>> writes, SqlConnection sql) throws SQLException {
    try {
      claim.commit(sql);
    } catch (SQLException e) {
      if (backend.isOutage(e)) {
        writes.forEach(write -> write.mark(DatabaseRequest.Commit.IN_DOUBT));
        inDoubt = writes;
        if (claim.equals(StoreClaim.IMPLICIT)) {
          // Nothing will tell what became of them, so they must not run again.
          writes.forEach(write -> write.fail(backend.explain(e)));
        }
      }
      throw e;
    }
  }
}
