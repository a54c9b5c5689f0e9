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
final class GroupCommit implements Lane.Server {
  private final Backend backend;
  private final Consumer<Refusal> whenLost;
  private Optional<Boolean> claimedShared = Optional.empty();
  private Claim claim = Claim.IMPLICIT;
  private Optional<Refusal> loss = Optional.empty();
  private @Nullable Sql claimant;
  private List<Request<?>> inDoubt = List.of();

  GroupCommit(Backend backend, Consumer<Refusal> whenLost) {
    this.backend = backend;
    this.whenLost = whenLost;
  }

  @Override
  public void serve(List<Request<?>> batch, Sql sql) throws SQLException {
    renewClaim(sql);
    for (Request<?> request : batch) {
      if (request.kind() == Request.Kind.APART) {
        runApart(request, sql);
      }
    }
    if (batch.stream().noneMatch(Request::isOpen)) {
      return;
    }
    sql.connection().setAutoCommit(false);
    List<Request<?>> writes =
        batch.stream()
            .filter(write -> write.isOpen() && write.commit() != Request.Commit.DONE)
            .toList();
    runAll(writes, sql);
    commit(writes, sql);
    if (batch.stream().anyMatch(write -> write.kind() == Request.Kind.DURABLE)) {
      backend.sync(sql);
    }
    batch.forEach(Request::succeed);
  }

  @Override
  public boolean needsConnection() {
    return !claim.equals(Claim.IMPLICIT) && loss.isEmpty();
  }

  @Override
  public void leave(Sql sql) throws SQLException {
    if (sql.equals(claimant)) {
      claim.release(sql);
    }
  }

  /** Runs on the writer's thread, outside any transaction. */
  boolean claim(boolean shared, Sql sql) throws SQLException {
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

  private void renewClaim(Sql sql) throws SQLException {
    if (loss.isPresent()) {
      throw loss.get();
    }
    if (sql.equals(claimant)) {
      return;
    }
    try {
      Request.Commit known = claim.renew(sql) ? Request.Commit.DONE : Request.Commit.NONE;
      inDoubt.forEach(write -> write.mark(known));
      inDoubt = List.of();
      claimant = sql;
    } catch (Refusal lost) {
      loss = Optional.of(lost);
      whenLost.accept(lost);
      throw lost;
    }
  }

  private static void runApart(Request<?> request, Sql sql) throws SQLException {
    try {
      request.run(sql);
      request.succeed();
    } catch (Refusal refusal) {
      request.fail(refusal);
    }
  }

  private void runAll(List<Request<?>> writes, Sql sql) throws SQLException {
    try {
      for (Request<?> write : writes) {
        write.run(sql);
      }
      sql.flush();
    } catch (SQLException | RuntimeException e) {
      if (backend.isOutage(e)) {
        throw e;
      }
      sql.forgetBatches();
      sql.connection().rollback();
      for (Request<?> write : writes) {
        runAlone(write, sql);
      }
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
      if (backend.isOutage(e)) {
        throw e;
      }
      sql.forgetBatches();
      write.fail(backend.explain(e));
      connection.rollback(before);
    }
    connection.releaseSavepoint(before);
  }

  private void commit(List<Request<?>> writes, Sql sql) throws SQLException {
    try {
      claim.commit(sql);
    } catch (SQLException e) {
      if (backend.isOutage(e)) {
        writes.forEach(write -> write.mark(Request.Commit.IN_DOUBT));
        inDoubt = writes;
        if (claim.equals(Claim.IMPLICIT)) {
          // Nothing will tell what became of them, so they must not run again.
          writes.forEach(write -> write.fail(backend.explain(e)));
        }
      }
      throw e;
    }
  }
}
