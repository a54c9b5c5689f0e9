package dev.orrery.engine.read.activity;

import dev.orrery.api.Activity;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.read.replay.EventsAfterSnapshot;
import dev.orrery.engine.read.replay.HistoryStart;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.read.replay.StateLoader;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.spi.storage.LogLine;
import dev.orrery.spi.storage.Logs;
import dev.orrery.spi.storage.Storage;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Reads a deployment's stored events and log lines in the order in which they were stored. So what
 * it reads of an execution only ever grows at the end.
 */
public final class ActivityReader {
  private final Logs logs;

  private final Predicate<Optional<String>> wanted;
  private final Consumer<Activity> reader;
  private final EventsAfterSnapshot tail;
  private final DeploymentReplay replay;

  /** Events and lines are read one after the other, and both must end at the same point. */
  private final long horizon;

  /** The events since the latest start, which wait for its log. A resume adds to the same log. */
  private final Deque<Entry> pending = new ArrayDeque<>();

  private Optional<String> unreadLog = Optional.empty();
  private Optional<String> running = Optional.empty();

  /** The position that the unread log is read from. */
  private long logFrom;

  /** The position at which the execution that is set aside gave way to housekeeping. */
  private long setAsideAt;

  private boolean foundAny;

  /** An event in words. */
  private record Entry(Activity activity, long position) {}

  /**
   * Passes on a deployment's activities, oldest first.
   *
   * @param wanted picks them by their execution's id, which a deployment's own events lack
   */
  public static void read(
      Storage storage,
      String deploymentId,
      Predicate<Optional<String>> wanted,
      Consumer<Activity> reader) {
    long horizon = storage.logs().position();
    EventsAfterSnapshot all =
        EventsAfterSnapshot.whole(
            storage.history(), new ContentStore(storage.blobs()), deploymentId);
    new ActivityReader(all, storage.logs(), horizon, wanted, reader).readAll();
  }

  /** Passes on one execution's activities, replaying from a snapshot before it if there is one. */
  public static void readExecution(
      StateLoader stateLoader, Logs logs, ExecutionInfo execution, Consumer<Activity> reader) {
    String deploymentId = execution.deploymentId();
    Predicate<Optional<String>> wanted = Optional.of(execution.id())::equals;
    long horizon = logs.position();
    boolean found =
        stateLoader.reachBack(
            deploymentId,
            tail -> {
              ActivityReader activities = new ActivityReader(tail, logs, horizon, wanted, reader);
              // An execution that a state does not know lies wholly before it, or wholly after.
              return !activities.replay.deployment().knows(execution.id()) && activities.readAll();
            });
    if (!found && execution.status().hasEnded()) {
      HistoryStart start = stateLoader.startOf(deploymentId);
      if (start.archive().isPresent()) {
        throw start.archived(execution.id());
      }
    }
  }

  private ActivityReader(
      EventsAfterSnapshot tail,
      Logs logs,
      long horizon,
      Predicate<Optional<String>> wanted,
      Consumer<Activity> reader) {
    this.tail = tail;
    this.replay = tail.begin();
    this.logs = logs;
    this.horizon = horizon;

    this.wanted = wanted;
    this.reader = reader;
  }

  /** Says whether there was any activity. */
  private boolean readAll() {
    tail.replay(replay, this::add);
    flush(Long.MAX_VALUE);
    return foundAny;
  }

  private void add(JournalEntry entry) {

    // A seal is about the record, and nothing that happened to the deployment.
    if (entry.row().position() > horizon || entry.event() instanceof DeploymentEvent.Sealed) {
      return;
    }
    Activity activity = EventMessages.describe(entry, replay);
    Optional<String> executionId = activity.executionId();
    if (entry.event() instanceof DeploymentEvent event
        && event.begins().isPresent()
        && !executionId.equals(running)) {
      // A resume may add to the log of the one that is set aside, and those lines belong there.
      boolean givesWay = running.flatMap(replay.deployment()::remembered).isPresent();
      setAsideAt = givesWay ? entry.row().position() : setAsideAt;
      flush(givesWay ? setAsideAt : Long.MAX_VALUE);
      running = executionId;
      unreadLog = wanted.test(executionId) ? executionId : Optional.empty();
      logFrom = event instanceof DeploymentEvent.ExecutionResumed ? setAsideAt : 0;
    }
    if (wanted.test(executionId)) {
      pending.add(new Entry(activity, entry.row().position()));
      foundAny = true;
    }
  }

  private void flush(long before) {
    unreadLog.ifPresent(
        id ->
            logs.read(
                id,
                (line, after) -> {
                  if (after >= logFrom && after < before && after <= horizon) {
                    insert(line, after);
                  }
                }));
    pending.forEach(entry -> reader.accept(entry.activity()));
    pending.clear();
  }

  private void insert(LogLine line, long after) {

    while (!pending.isEmpty() && pending.getFirst().position() <= after) {
      reader.accept(pending.removeFirst().activity());
    }
    reader.accept(EventMessages.describe(line));
  }
}
