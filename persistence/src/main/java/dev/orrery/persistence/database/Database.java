package dev.orrery.persistence.database;

import dev.orrery.api.Refusal;
import dev.orrery.spi.storage.Storage;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;

/**
 * An open database. Every failure is a {@link Refusal}.
 *
 * <p>No caller's thread ever touches it, because an interrupt during I/O closes a file for all its
 * users. An interrupted caller gets its answer, and stays interrupted.
 */
public final class Database {
  /** How many rows a {@link Page} asks for. */
  public static final int PAGE_ROWS = 1000;

  private static final int READERS = 2;

  /** H2 spills a larger transaction to the file before its commit, and so writes it twice. */
  private static final int WRITES_PER_COMMIT = 250;

  /** Reads the next {@link #PAGE_ROWS} rows after a cursor, or as many as there are. */
  @FunctionalInterface
  public interface Page<T> {
    List<T> after(long cursor, Sql sql) throws SQLException;
  }

  /** Work that must not run on a caller's thread. */
  public interface Step {
    void run() throws SQLException;
  }

  private final Backend backend;
  private final Lane reads;
  private final GroupCommit commits;
  private final Lane writes;
  private final List<Storage.Listener> listeners = new CopyOnWriteArrayList<>();

  @SuppressWarnings("ThreadLocalUsage") // Each database has its own.
  private final ThreadLocal<Boolean> patient = ThreadLocal.withInitial(() -> false);

  private boolean closed;

  /** Opens the backend. */
  public Database(Backend backend) {
    this.backend = backend;
    runAside(backend, backend::open);
    Consumer<Refusal> putOff = cause -> listeners.forEach(each -> each.waiting(cause));
    reads = new Lane("reader", READERS, 1, backend, Database::serveReads, putOff);
    commits = new GroupCommit(backend, this::giveUp);
    writes = new Lane("writer", 1, WRITES_PER_COMMIT, backend, commits, putOff);
  }

  public void listen(Storage.Listener listener) {
    listeners.add(listener);
  }

  /** Tells the engine that the journal will take no more, so that it does not wait for ever. */
  public void giveUp(Refusal cause) {
    listeners.forEach(each -> each.claimLost(cause));
  }

  /** See {@link Storage#runPatiently}. */
  public void runPatiently(Runnable task) {
    patient.set(true);
    try {
      task.run();
    } finally {
      patient.remove();
    }
  }

  public <T> T read(Work<T> work) {
    return await(submit(reads, work, Request.Kind.ORDINARY));
  }

  public <T> CompletableFuture<T> readLater(Work<T> work) {
    return reads.submit(new Request<>(work, Request.Kind.ORDINARY, false));
  }

  /**
   * Passes on all rows after a cursor, on the caller's thread, which may use the database
   * meanwhile. One statement reads the last page, so the rows never end inside a transaction.
   */
  public <T> void scan(long start, Page<T> page, ToLongFunction<T> cursorOf, Consumer<T> reader) {
    List<T> rows = read(sql -> page.after(start, sql));
    while (rows.size() == PAGE_ROWS) {
      long cursor = cursorOf.applyAsLong(rows.get(PAGE_ROWS - 1));
      Request<List<T>> next = submit(reads, sql -> page.after(cursor, sql), Request.Kind.ORDINARY);
      rows.forEach(reader);
      rows = await(next);
    }
    rows.forEach(reader);
  }

  /** Commits the work. It becomes durable with the next durable write. */
  public <T> T write(Work<T> work) {
    return await(submit(writes, work, Request.Kind.ORDINARY));
  }

  public <T> T writeDurably(Work<T> work) {
    return await(submit(writes, work, Request.Kind.DURABLE));
  }

  /** It waits through any outage, since what it records has happened and must not happen again. */
  public <T> CompletableFuture<T> writeDurablyLater(Work<T> work) {
    return writes.submit(new Request<>(work, Request.Kind.DURABLE, true));
  }

  /** See {@link Backend#claim}. It holds until the database is closed. */
  public void claim(boolean shared) {
    await(submit(writes, sql -> commits.claim(shared, sql), Request.Kind.APART));
  }

  /** Does long work on a connection of its own, so that it holds up nobody. */
  public void alone(Work<?> work) {
    runAside(
        backend,
        () -> {
          try (Sql sql = backend.session()) {
            backend.allowLongWork(sql);
            work.run(sql);
          }
        });
  }

  public String name() {
    return backend.name();
  }

  /** Answers what was asked before, refuses what is asked after, and leaves no thread. */
  public synchronized void close() {
    if (!closed) {
      closed = true;
      writes.close();
      reads.close();
      runAside(backend, backend::close);
    }
  }

  private static void serveReads(List<Request<?>> batch, Sql sql) throws SQLException {
    for (Request<?> read : batch) {
      read.run(sql);
      read.succeed();
    }
  }

  private <T> Request<T> submit(Lane lane, Work<T> work, Request.Kind kind) {
    Request<T> request = new Request<>(work, kind, patient.get());
    var unused = lane.submit(request);
    return request;
  }

  private <T> T await(Request<T> request) {
    try {
      return request.await();
    } catch (CompletionException e) {
      throw backend.explain(e.getCause() == null ? e : e.getCause());
    }
  }

  /** Runs it on a thread of its own, and has the backend explain its failure. */
  public static void runAside(Backend backend, Step step) {
    AtomicReference<Throwable> failure = new AtomicReference<>();
    OwnThread thread =
        new OwnThread(
            "keeper",
            () -> {
              try {
                step.run();
              } catch (SQLException | RuntimeException | Error e) {
                failure.set(e);
              }
            });
    thread.start();
    thread.await();
    Throwable thrown = failure.get();
    if (thrown != null) {
      throw backend.explain(thrown);
    }
  }
}
