package dev.orrery.spi.storage;

import dev.orrery.api.Refusal;
import java.nio.file.Path;
import java.util.Optional;
import org.apache.pekko.actor.typed.ActorSystem;

/**
 * Everything that an engine stores. Calls block, are safe from any thread, and throw a {@link
 * Refusal} with the reason {@code UNAVAILABLE} when the store fails.
 *
 * <p>An acknowledged journal write is durable, and so is everything written before it.
 */
public interface Storage extends AutoCloseable {
  /** Hears what becomes of a store that is reached over a network. Its methods must not block. */
  interface Listener {
    /** The store is away, and something waits for it. It is said again and again. */
    default void waiting(Refusal cause) {}

    /**
     * Another engine has taken the store, it has lost what it acknowledged, or its journal is
     * damaged. The engine cannot go on.
     */
    default void claimLost(Refusal cause) {}
  }

  /**
   * Makes the journal available to an actor system, without changing the system's settings. The
   * journal is given {@link StoredEvent}s to write, and replays them without their listings.
   */
  JournalPlugin journalFor(ActorSystem<?> system);

  /**
   * Says that an engine is about to run actors on it, alone or as one of a cluster. Reading needs
   * no claim.
   *
   * @throws Refusal with the reason {@code BUSY} if another engine's claim is in the way
   */
  void claim(boolean shared);

  default void listen(Listener listener) {}

  /**
   * Runs a task on this thread. While the store is away, the task's calls wait for it, as the
   * journal's writes do, and fail only if the thread is interrupted.
   */
  default void runPatiently(Runnable task) {
    task.run();
  }

  /** The data folder, if the store is one. Deployments' working folders are then in it. */
  default Optional<Path> folder() {
    return Optional.empty();
  }

  History history();

  /** Absent if the store cannot be read as a whole. It then keeps no acts, and has no feed. */
  default Optional<Journal> journal() {
    return Optional.empty();
  }

  Blobs blobs();

  /** Absent if the store keeps deleted blueprints' and plugins' files. */
  default Optional<BlobRemoval> blobRemoval() {
    return Optional.empty();
  }

  /**
   * Absent if the store has no place for them. Each machine then has working folders of its own.
   */
  default Optional<WorkFiles> workFiles() {
    return Optional.empty();
  }

  /** Absent if the store's histories cannot be archived. */
  default Optional<HistoryRemoval> historyRemoval() {
    return Optional.empty();
  }

  /** Absent if the store has no tables for them. Paged lists are then refused. */
  default Optional<Projections> projections() {
    return Optional.empty();
  }

  Snapshots snapshots();

  Catalog catalog();

  Logs logs();

  Safe safe();

  Documents documents();

  /**
   * Takes {@code count} consecutive numbers that this store never gives out again, and returns the
   * first. Instance ids are made from them.
   */
  long reserveNumbers(int count);

  /** Called after the engine's actors have stopped. */
  @Override
  void close();
}
