package dev.orrery.persistence.database;

import dev.orrery.api.Refusal;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/**
 * A queue of requests and the threads that serve it, each with a connection of its own.
 *
 * <p>The queue has no bound: whoever asks waits for the answer, and so asks only once.
 */
final class Lane {
  /** Answers every request of a batch, or throws to fail those that have no answer yet. */
  @FunctionalInterface
  interface Server {
    void serve(List<Request<?>> batch, Sql sql) throws SQLException;
  }

  private final Backend backend;
  private final int batchLimit;
  private final Server server;
  private final List<OwnThread> threads;
  private final Queue<Request<?>> waiting = new ArrayDeque<>();
  private boolean closed;

  Lane(String name, int threadCount, int batchLimit, Backend backend, Server server) {
    this.backend = backend;
    this.batchLimit = batchLimit;
    this.server = server;
    this.threads =
        IntStream.range(0, threadCount).mapToObj(i -> new OwnThread(name, this::serve)).toList();
    threads.forEach(OwnThread::start);
  }

  synchronized <T> CompletableFuture<T> submit(Request<T> request) {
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
    threads.forEach(OwnThread::await);
  }

  private void serve() {
    for (List<Request<?>> batch = take(); !batch.isEmpty(); batch = take()) {
      try (Sql sql = backend.session()) {
        for (; !batch.isEmpty(); batch = take()) {
          server.serve(batch, sql);
        }
      } catch (SQLException | RuntimeException | Error e) {
        // The connection may be broken, so the next batch gets a new one.
        Refusal refusal = backend.explain(e);
        batch.forEach(request -> request.fail(refusal));
      }
    }
  }

  /** Waits for requests. There are none only when the lane is closed. */
  private synchronized List<Request<?>> take() {
    while (waiting.isEmpty() && !closed) {
      try {
        wait();
      } catch (InterruptedException ignored) {
        // Only close() ends a lane: its callers would otherwise wait for ever.
      }
    }
    List<Request<?>> batch = new ArrayList<>();
    while (batch.size() < batchLimit && !waiting.isEmpty()) {
      batch.add(waiting.remove());
    }
    return batch;
  }
}
