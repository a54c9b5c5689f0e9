package dev.orrery.persistence.database;

import dev.orrery.api.Refusal;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * A queue of requests and the threads that serve it, each with a connection of its own. A batch
 * whose connection breaks is served again on a new one. If that fails too, the database is away:
 * requests that wait out an outage are postponed until it is back, and the others fail.
 *
 * <p>The queue has no bound: whoever asks waits for the answer, and so asks only once.
 */
final class RequestQueue {
  /** How often a database that is away is tried, and a connection that is needed is looked at. */
  private static final Duration POLL = Duration.ofSeconds(1);

  /** Answers every request of a batch, or throws. */
  @FunctionalInterface
  interface Worker {
    void serve(List<DatabaseRequest<?>> batch, SqlConnection sql) throws SQLException;

    /** Whether to be given empty batches while nothing is asked. */
    default boolean needsConnection() {
      return false;
    }

    /** The last use of a connection. */
    default void leave(SqlConnection sql) throws SQLException {}
  }

  private final DatabaseBackend backend;
  private final int batchLimit;
  private final Worker worker;
  private final Consumer<Refusal> whenPostponed;
  private final List<DedicatedThread> threads;
  private final Queue<DatabaseRequest<?>> waiting = new ArrayDeque<>();
  private final List<DatabaseRequest<?>> postponed = new ArrayList<>();
  private long nextTry;
  private boolean closed;

  RequestQueue(
      String name,
      int threadCount,
      int batchLimit,
      DatabaseBackend backend,
      Worker worker,
      Consumer<Refusal> whenPostponed) {
    this.backend = backend;
    this.batchLimit = batchLimit;
    this.worker = worker;
    this.whenPostponed = whenPostponed;
    this.threads =
        IntStream.range(0, threadCount)
            .mapToObj(i -> new DedicatedThread(name, this::serve))
            .toList();
  }

  synchronized <T> CompletableFuture<T> submit(DatabaseRequest<T> request) {
    if (closed) {
      request.fail(new Refusal(Refusal.Reason.UNAVAILABLE, backend.name() + " is closed"));
    } else {
      waiting.add(request);
      notify();
    }
    return request.answer();
  }

  /** Serves what is waiting, and returns when the threads have ended. */
  void close() {
    synchronized (this) {
      closed = true;
      notifyAll();
    }
    threads.forEach(DedicatedThread::await);
  }

  private void serve() {
    ThreadConnection connection = new ThreadConnection(backend);
    for (Optional<List<DatabaseRequest<?>>> batch = take(); batch.isPresent(); batch = take()) {
      serve(batch.get(), connection, connection.isConnected());
    }
    try {
      if (connection.isConnected()) {
        connection.run(worker::leave);
      }
    } catch (SQLException | RuntimeException e) {
      // To the database this end is then like a crash, which it must bear anyway.
    } finally {
      connection.drop();
    }
  }

  private void serve(
      List<DatabaseRequest<?>> batch, ThreadConnection connection, boolean mayTryAgain) {
    try {
      connection.run(sql -> worker.serve(batch, sql));
    } catch (SQLException | RuntimeException | Error e) {
      boolean unreachable = backend.isRemote() && !connection.isConnected();
      // The connection may be broken, so the next batch gets a new one.
      connection.drop();
      List<DatabaseRequest<?>> open = batch.stream().filter(DatabaseRequest::isOpen).toList();
      Refusal refusal = backend.explain(e);
      if (!unreachable && !backend.isOutage(e)) {
        open.forEach(request -> request.fail(refusal));
      } else if (mayTryAgain && !unreachable) {
        serve(open, connection, false);
      } else {
        List<DatabaseRequest<?>> refused = postpone(open, unreachable);
        refused.forEach(request -> request.fail(refusal));
        if (open.stream().anyMatch(DatabaseRequest::isOpen)) {
          whenPostponed.accept(refusal);
        }
      }
    }
  }

  /** Gives those that cannot wait. With no connection, the same goes for all that are queued. */
  private synchronized List<DatabaseRequest<?>> postpone(
      List<DatabaseRequest<?>> batch, boolean unreachable) {
    List<DatabaseRequest<?>> all = new ArrayList<>(batch);
    if (unreachable) {
      all.addAll(waiting);
      waiting.clear();
    }
    if (postponed.isEmpty()) {
      nextTry = System.nanoTime() + POLL.toNanos();
    }
    List<DatabaseRequest<?>> others = new ArrayList<>();
    all.forEach(request -> (request.waitsOutOutage() && !closed ? postponed : others).add(request));
    return others;
  }

  /** Waits for requests, or for the next poll. It gives nothing once the queue is closed. */
  private synchronized Optional<List<DatabaseRequest<?>>> take() {
    while (true) {
      if (!postponed.isEmpty() && (closed || System.nanoTime() - nextTry >= 0)) {
        waiting.addAll(postponed);
        postponed.clear();
      }
      if (!waiting.isEmpty()) {
        List<DatabaseRequest<?>> batch = new ArrayList<>();
        while (batch.size() < batchLimit && !waiting.isEmpty()) {
          batch.add(waiting.remove());
        }
        return Optional.of(batch);
      }
      if (closed) {
        return Optional.empty();
      }
      waitForWork();
      if (waiting.isEmpty() && postponed.isEmpty() && !closed && worker.needsConnection()) {
        return Optional.of(List.of());
      }
    }
  }

  private synchronized void waitForWork() {
    try {
      long idle = worker.needsConnection() ? POLL.toNanos() : Long.MAX_VALUE;
      TimeUnit.NANOSECONDS.timedWait(
          this, postponed.isEmpty() ? idle : nextTry - System.nanoTime());
    } catch (InterruptedException ignored) {
      // Only close() ends a queue: its callers would otherwise wait for ever.
    }
  }
}
