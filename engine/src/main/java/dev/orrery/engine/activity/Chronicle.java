package dev.orrery.engine.activity;

import dev.orrery.api.Activity;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.replay.Entry;
import dev.orrery.engine.replay.Replay;
import dev.orrery.engine.replay.Replays;
import dev.orrery.engine.replay.Tail;
import dev.orrery.spi.storage.LogLine;
import dev.orrery.spi.storage.Logs;
import dev.orrery.spi.storage.Storage;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * Tells a deployment's stored events and log lines in the order in which they were stored. So what
 * it tells of an execution only ever grows at the end.
 */
public final class Chronicle {
  private final Logs logs;
  private final String deploymentId;
  private final Predicate<Optional<String>> wanted;
  private final Consumer<Activity> reader;
  private final Tail tail;
  private final Replay replay;

  /** Events and lines are read one after the other, and both must end at the same point. */
  private final long horizon;

  /** The events since the latest start, which wait for its log. A resume adds to the same log. */
  private final Deque<Told> pending = new ArrayDeque<>();

  private Optional<String> unreadLog = Optional.empty();
  private boolean toldAny;

  /** An event in words. */
  private record Told(Activity activity, long position) {}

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
    Tail all = Tail.whole(storage.history(), deploymentId);
    new Chronicle(all, storage.logs(), horizon, deploymentId, wanted, reader).tellAll();
  }

  /** Passes on one execution's activities, replaying from a snapshot before it if there is one. */
  public static void readExecution(
      Replays replays, Logs logs, ExecutionInfo execution, Consumer<Activity> reader) {
    String deploymentId = execution.deploymentId();
    Predicate<Optional<String>> wanted = Optional.of(execution.id())::equals;
    long horizon = logs.position();
    replays.reachBack(
        deploymentId,
        tail -> {
          Chronicle chronicle = new Chronicle(tail, logs, horizon, deploymentId, wanted, reader);
          // An execution that a state does not know lies wholly before it, or wholly after.
          return !chronicle.replay.deployment().knows(execution.id()) && chronicle.tellAll();
        });
  }

  private Chronicle(
      Tail tail,
      Logs logs,
      long horizon,
      String deploymentId,
      Predicate<Optional<String>> wanted,
      Consumer<Activity> reader) {
    this.tail = tail;
    this.replay = tail.begin();
    this.logs = logs;
    this.horizon = horizon;
    this.deploymentId = deploymentId;
    this.wanted = wanted;
    this.reader = reader;
  }

  /** Says whether there was anything to tell. */
  private boolean tellAll() {
    tail.replay(replay, this::add);
    flush();
    return toldAny;
  }

  private void add(Entry entry) {

    // A seal is about the record, and nothing that happened to the deployment.
    if (entry.row().position() > horizon
        || (entry instanceof Entry.OfDeployment own
            && own.event() instanceof DeploymentEvent.Sealed)) {
      return;
    }
    Told told = tell(entry);
    Optional<String> executionId = told.activity().executionId();
    if (entry instanceof Entry.OfDeployment own
        && own.event() instanceof DeploymentEvent.ExecutionStarted) {
      flush();
      unreadLog = wanted.test(executionId) ? executionId : Optional.empty();
    }
    if (wanted.test(executionId)) {
      pending.add(told);
      toldAny = true;
    }
  }

  private Told tell(Entry entry) {
    if (entry instanceof Entry.OfInstance own) {
      String id = own.instanceId();
      String executionId = replay.deployment().latest().orElseThrow().id();
      return new Told(
          Narrator.tell(deploymentId, executionId, id, own.event(), replay.instance(id)),
          entry.row().position());
    }
    DeploymentEvent event = ((Entry.OfDeployment) entry).event();
    return new Told(Narrator.tell(event, replay.deployment()), entry.row().position());
  }

  private void flush() {
    unreadLog.ifPresent(id -> logs.read(id, this::insert));
    pending.forEach(told -> reader.accept(told.activity()));
    pending.clear();
  }

  private void insert(LogLine line, long after) {
    if (after > horizon) {
      return;
    }
    while (!pending.isEmpty() && pending.getFirst().position() <= after) {
      reader.accept(pending.removeFirst().activity());
    }
    reader.accept(Narrator.tell(line));
  }
}
