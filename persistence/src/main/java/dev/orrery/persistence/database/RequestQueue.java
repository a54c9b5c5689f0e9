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
 * patient requests are put off until it is back, and the others fail.
 *
 * <p>The queue has no bound: whoever asks waits for the answer, and so asks only once.
 */
final class RequestQueue {
  /** How often a database that is away is tried, and a connection that is needed is looked at. */
  private static final Duration BEAT = Duration.ofSeconds(1);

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
  private final Worker server;
  private final Consumer<Refusal> whenPutOff;
  private final List<DedicatedThread> threads;
  private final Queue<DatabaseRequest<?>> waiting = new ArrayDeque<>();
  private final List<DatabaseRequest<?>> putOff = new ArrayList<>();
  private long nextTry;
  private boolean closed;

  RequestQueue(
      String name,
      int threadCount,
      int batchLimit,
      DatabaseBackend backend,
      Worker server,
      Consumer<Refusal> whenPutOff) {
    this.backend = backend;
    this.batchLimit = batchLimit;
    this.server = server;
    this.whenPutOff = whenPutOff;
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
    ThreadConnection link = new ThreadConnection(backend);
    for (Optional<List<DatabaseRequest<?>>> batch = take(); batch.isPresent(); batch = take()) {
      serve(batch.get(), link, link.isConnected());
    }
    try {
      if (link.isConnected()) {
        link.run(server::leave);
      }
    } catch (SQLException | RuntimeException e) {
      // To the database this end is then like a crash, which it must bear anyway.
    } finally {
      link.drop();
    }
  }

  private void serve(List<DatabaseRequest<?>> batch, ThreadConnection link, boolean mayTryAgain) {
    try {
      link.run(sql -> server.serve(batch, sql));
    } catch (SQLException | RuntimeException | Error e) {
      boolean unreachable = backend.isRemote() && !link.isConnected();
      // The connection may be broken, so the next batch gets a new one.
      link.drop();
      List<DatabaseRequest<?>> open = batch.stream().filter(DatabaseRequest::isOpen).toList();
      Refusal refusal = backend.explain(e);
      if (!unreachable && !backend.isOutage(e)) {
        open.forEach(request -> request.fail(refusal));
      } else if (mayTryAgain && !unreachable) {
        serve(open, link, false);
      } else {
        List<DatabaseRequest<?>> refused = putOffThePatient(open, unreachable);
        refused.forEach(request -> request.fail(refusal));
        if (open.stream().anyMatch(DatabaseRequest::isOpen)) {
          whenPutOff.accept(refusal);
        }
      }
    }
  }

  /** Gives the others. If no connection can be made, each in the queue would only wait its turn. */
  private synchronized List<DatabaseRequest<?>> putOffThePatient(
      List<DatabaseRequest<?>> batch, boolean unreachable) {
    List<DatabaseRequest<?>> all = new ArrayList<>(batch);
    if (unreachable) {
      all.addAll(waiting);
      waiting.clear();
    }
    if (putOff.isEmpty()) {
      nextTry = System.nanoTime() + BEAT.toNanos();
    }
    List<DatabaseRequest<?>> others = new ArrayList<>();
    all.forEach(request -> (request.waitsOutOutage() && !closed ? putOff : others).add(request));
    return others;
  }

  /** Waits for requests, or for the next beat. It gives nothing once the lane is closed. */
  private synchronized Optional<List<DatabaseRequest<?>>> take() {
    while (true) {
      if (!putOff.isEmpty() && (closed || System.nanoTime() - nextTry >= 0)) {
        waiting.addAll(putOff);
        putOff.clear();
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
      rest();
      if (waiting.isEmpty() && putOff.isEmpty() && !closed && server.needsConnection()) {
        return Optional.of(List.of());
      }
    }
  }

  private synchronized void rest() {
    try {
      long idle = server.needsConnection() ? BEAT.toNanos() : Long.MAX_VALUE;
      TimeUnit.NANOSECONDS.timedWait(this, putOff.isEmpty() ? idle : nextTry - System.nanoTime());
    } catch (InterruptedException ignored) {
      // Only close() ends a lane: its callers would otherwise wait for ever.
    }
  }
}
