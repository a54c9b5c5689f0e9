package dev.orrery.persistence.database;

import dev.orrery.api.Refusal;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** Work that someone waits for. Its result is held back until the work is known to stand. */
final class DatabaseRequest<T> {
  enum Kind {
    ORDINARY,
    DURABLE,
    /** Runs on the writer's connection, between two transactions. */
    BETWEEN_TRANSACTIONS
  }

  enum Commit {
    NONE,
    IN_DOUBT,
    DONE
  }

  private final SqlWork<T> work;
  private final Kind kind;
  private final CompletableFuture<T> answer = new CompletableFuture<>();
  private volatile boolean waitsOutOutage;
  private Commit commit = Commit.NONE;
  private @Nullable T result;

  DatabaseRequest(SqlWork<T> work, Kind kind, boolean waitsOutOutage) {
    this.work = work;
    this.kind = kind;
    this.waitsOutOutage = waitsOutOutage;
  }

  Kind kind() {
    return kind;
  }

  boolean waitsOutOutage() {
    return waitsOutOutage;
  }

  /** After an interrupt, which is kept for later, it no longer waits out an outage. */
  T await() {
    try {
      return answer.get();
    } catch (ExecutionException e) {
      throw new CompletionException(e.getCause());
    } catch (InterruptedException e) {
      waitsOutOutage = false;
      Thread.currentThread().interrupt();
      return answer.join();
    }
  }

  Commit commit() {
    return commit;
  }

  void mark(Commit known) {
    commit = known;
  }

  CompletableFuture<T> answer() {
    return answer;
  }

  boolean isOpen() {
    return !answer.isDone();
  }

  void run(SqlConnection sql) throws SQLException {
    result = work.run(sql);
  }

  /** Does nothing if the request has failed. */
  void succeed() {
    answer.complete(result);
  }

  void fail(Refusal refusal) {
    answer.completeExceptionally(
        commit == Commit.NONE
            ? refusal
            : new Refusal(
                refusal.reason(),
                refusal.getMessage() + " (the write may or may not have taken effect)",
                refusal));
  }
}
