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
    List<T> after(long cursor, SqlConnection sql) throws SQLException;
  }

  /** Work that must not run on a caller's thread. */
  public interface Step {
    void run() throws SQLException;
  }

  private final DatabaseBackend backend;
  private final RequestQueue reads;
  private final GroupCommit commits;
  private final RequestQueue writes;
  private final List<Storage.Listener> listeners = new CopyOnWriteArrayList<>();

  @SuppressWarnings("ThreadLocalUsage") // Each database has its own.
  private final ThreadLocal<Boolean> waitsOutOutage = ThreadLocal.withInitial(() -> false);

  private boolean closed;

  /** Opens the backend. */
  public Database(DatabaseBackend backend) {
    this.backend = backend;
    runOnOwnThread(backend, backend::open);
    Consumer<Refusal> whenPostponed = cause -> listeners.forEach(each -> each.waiting(cause));
    reads = new RequestQueue("reader", READERS, 1, backend, Database::serveReads, whenPostponed);
    commits = new GroupCommit(backend, this::giveUp);
    writes = new RequestQueue("writer", 1, WRITES_PER_COMMIT, backend, commits, whenPostponed);
  }

  public void listen(Storage.Listener listener) {
    listeners.add(listener);
  }

  /** Tells the engine that the journal will take no more, so that it does not wait for ever. */
  public void giveUp(Refusal cause) {
    listeners.forEach(each -> each.claimLost(cause));
  }

  /** See {@link Storage#runPatiently}. */
  public void runThroughOutage(Runnable task) {
    waitsOutOutage.set(true);
    try {
      task.run();
    } finally {
      waitsOutOutage.remove();
    }
  }

  public <T> T read(SqlWork<T> work) {
    return await(submit(reads, work, DatabaseRequest.Kind.ORDINARY));
  }

  public <T> CompletableFuture<T> readLater(SqlWork<T> work) {
    return reads.submit(new DatabaseRequest<>(work, DatabaseRequest.Kind.ORDINARY, false));
  }

  /**
   * Passes on all rows after a cursor, on the caller's thread, which may use the database
   * meanwhile. One statement reads the last page, so the rows never end inside a transaction.
   */
  public <T> void scan(long start, Page<T> page, ToLongFunction<T> cursorOf, Consumer<T> reader) {
    List<T> rows = read(sql -> page.after(start, sql));
    while (rows.size() == PAGE_ROWS) {
      long cursor = cursorOf.applyAsLong(rows.get(PAGE_ROWS - 1));
      DatabaseRequest<List<T>> next =
          submit(reads, sql -> page.after(cursor, sql), DatabaseRequest.Kind.ORDINARY);
      rows.forEach(reader);
      rows = await(next);
    }
    rows.forEach(reader);
  }

  /** Commits the work. It becomes durable with the next durable write. */
  public <T> T write(SqlWork<T> work) {
    return await(submit(writes, work, DatabaseRequest.Kind.ORDINARY));
  }

  public <T> T writeDurably(SqlWork<T> work) {
    return await(submit(writes, work, DatabaseRequest.Kind.DURABLE));
  }

  /** It waits through any outage, since what it records has happened and must not happen again. */
  public <T> CompletableFuture<T> writeDurablyLater(SqlWork<T> work) {
    return writes.submit(new DatabaseRequest<>(work, DatabaseRequest.Kind.DURABLE, true));
  }

  /** See {@link DatabaseBackend#claim}. It holds until the database is closed. */
  public void claim(boolean shared) {
    await(
        submit(
            writes, sql -> commits.claim(shared, sql), DatabaseRequest.Kind.BETWEEN_TRANSACTIONS));
  }

  /** Does long work on a connection of its own, so that it holds up nobody. */
  public void onOwnConnection(SqlWork<?> work) {
    runOnOwnThread(
        backend,
        () -> {
          try (SqlConnection sql = backend.session()) {
            backend.allowLongWork(sql);
            work.run(sql);
          }
        });
  }

  public DatabaseBackend backend() {
    return backend;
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
      runOnOwnThread(backend, backend::close);
    }
  }

  private static void serveReads(List<DatabaseRequest<?>> batch, SqlConnection sql)
      throws SQLException {
    for (DatabaseRequest<?> read : batch) {
      read.run(sql);
      read.succeed();
    }
  }

  private <T> DatabaseRequest<T> submit(
      RequestQueue queue, SqlWork<T> work, DatabaseRequest.Kind kind) {
    DatabaseRequest<T> request = new DatabaseRequest<>(work, kind, waitsOutOutage.get());
    var unused = queue.submit(request);
    return request;
  }

  private <T> T await(DatabaseRequest<T> request) {
    try {
      return request.await();
    } catch (CompletionException e) {
      throw backend.explain(e.getCause() == null ? e : e.getCause());
    }
  }

  /** Runs it on a thread of its own, and has the backend explain its failure. */
  public static void runOnOwnThread(DatabaseBackend backend, Step step) {
    AtomicReference<Throwable> failure = new AtomicReference<>();
    Runnable task =
        () -> {
          try {
            step.run();
          } catch (SQLException | RuntimeException | Error e) {
            failure.set(e);
          }
        };
    new DedicatedThread("keeper", task).await();
    Throwable thrown = failure.get();
    if (thrown != null) {
      throw backend.explain(thrown);
    }
  }
}
