package dev.orrery.persistence.database;

import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Work that someone waits for. Its result is held back until the work is known to stand. */
final class Request<T> {
  private final Work<T> work;
  private final boolean durable;
  private final CompletableFuture<T> answer = new CompletableFuture<>();
  private @Nullable T result;

  Request(Work<T> work, boolean durable) {
    this.work = work;
    this.durable = durable;
  }

  boolean isDurable() {
    return durable;
  }

  CompletableFuture<T> answer() {
    return answer;
  }

  void run(Sql sql) throws SQLException {
    result = work.run(sql);
  }

  /** Does nothing if the request has failed. */
  void succeed() {
    answer.complete(result);
  }

  void fail(Throwable failure) {
    answer.completeExceptionally(failure);
  }
}
