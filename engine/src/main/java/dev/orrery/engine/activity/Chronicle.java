package dev.orrery.engine.activity;

import dev.orrery.api.Activity;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.instance.InstanceEvent;
import dev.orrery.engine.journal.Streams;
import dev.orrery.engine.replay.Entry;
import dev.orrery.engine.replay.Replay;
import dev.orrery.spi.storage.LogLine;
import dev.orrery.spi.storage.Logs;
import dev.orrery.spi.storage.Storage;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Tells a deployment's stored events, with each execution's log lines in their places. */
public final class Chronicle {
  private final Logs logs;
  private final String deploymentId;
  private final Predicate<Optional<String>> wanted;
  private final Consumer<Activity> reader;
  private final Replay replay = new Replay();

  /** The events of the execution whose log has not been read yet. */
  private final Deque<Told> pending = new ArrayDeque<>();

  /**
   * An event in words.
   *
   * @param closes whether a log line of the same instant belongs before it
   */
  private record Told(Activity activity, boolean closes) {
    boolean isBefore(LogLine line) {
      int order = activity.time().compareTo(line.time());
      return order < 0 || (order == 0 && !closes);
    }
  }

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
    Chronicle chronicle = new Chronicle(storage.logs(), deploymentId, wanted, reader);
    storage
        .history()
        .readDeployment(
            Streams.ofDeployment(deploymentId), 0, row -> chronicle.add(Entry.read(row)));
    chronicle.flush();
  }

  private Chronicle(
      Logs logs,
      String deploymentId,
      Predicate<Optional<String>> wanted,
      Consumer<Activity> reader) {
    this.logs = logs;
    this.deploymentId = deploymentId;
    this.wanted = wanted;
    this.reader = reader;
  }

  private void add(Entry entry) {
    replay.apply(entry);
    // A seal is about the record, and nothing that happened to the deployment.
    if (entry instanceof Entry.OfDeployment own && own.event() instanceof DeploymentEvent.Sealed) {
      return;
    }
    Told told = tell(entry);
    if (wanted.test(told.activity().executionId())) {
      pending.add(told);
    }
    if (replay.deployment().unfinished().isEmpty()) {
      flush();
    }
  }

  private Told tell(Entry entry) {
    if (entry instanceof Entry.OfInstance own) {
      String id = own.instanceId();
      String executionId = replay.deployment().latest().orElseThrow().id();
      return new Told(
          Narrator.tell(deploymentId, executionId, id, own.event(), replay.instance(id)),
          own.event() instanceof InstanceEvent.Ending);
    }
    DeploymentEvent event = ((Entry.OfDeployment) entry).event();
    return new Told(Narrator.tell(event, replay.deployment()), false);
  }

  private void flush() {
    Optional<String> executionId =
        pending.stream().flatMap(told -> told.activity().executionId().stream()).findFirst();
    executionId.ifPresent(id -> logs.read(id, this::insert));
    pending.forEach(told -> reader.accept(told.activity()));
    pending.clear();
  }

  private void insert(LogLine line) {
    while (!pending.isEmpty() && pending.getFirst().isBefore(line)) {
      reader.accept(pending.removeFirst().activity());
    }
    reader.accept(Narrator.tell(line));
  }
}
