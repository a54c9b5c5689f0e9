package dev.orrery.testkit;

import dev.orrery.api.OperationRef;
import dev.orrery.api.audit.Attempt;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.instance.state.InstanceEvent;
import dev.orrery.engine.instance.state.StepId;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.read.replay.HistoryStart;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.store.content.ContentStore;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** How long one deployment's operations have taken, and what they have written. */
final class PastOperations {
  /** Older runs say little of the next. */
  private static final int MOST_RUNS = 25;

  /** What other operations write may be meant for a later one to remove. */
  private static final Set<String> INSTALLING =
      Set.of("precreate", "create", "configure", "start", "poststart");

  /** A step that has begun, and since when it has been tried without a break. */
  private record Begun(OperationRef operation, Instant since) {}

  private static final class Runs {
    final Deque<Duration> durations = new ArrayDeque<>();
    final Map<String, Value> written = new LinkedHashMap<>();
  }

  private final DeploymentReplay replay;
  private final ContentStore contents;
  private final Map<StepId, Begun> begun = new HashMap<>();
  private final Map<OperationRef, Runs> ofInstances = new HashMap<>();
  private final Map<String, Runs> ofNodes = new HashMap<>();

  PastOperations(HistoryStart start, ContentStore contents) {
    this.replay = start.replay();
    this.contents = contents;
  }

  void add(JournalEntry entry) {
    if (!(entry instanceof JournalEntry.OfInstance own)) {
      replay.apply(entry);
      return;
    }
    Value.Dict before = replay.instance(own.instanceId()).properties();
    replay.apply(entry);
    InstanceEvent event = own.event();
    if (event instanceof InstanceEvent.OperationStarted started) {
      begun.compute(
          started.step(),
          (any, was) ->
              was != null && was.operation().equals(started.operation())
                  ? was
                  : new Begun(started.operation(), started.at()));
    }
    Begun step = begun.get(event.step());
    if (step == null) {
      return;
    }
    if (!event.changes().isEmpty() && installs(step.operation())) {
      noteWrites(step.operation(), before, replay.instance(own.instanceId()).properties());
    }
    if (event instanceof InstanceEvent.Ending ending) {
      noteEnd(step, ending);
    }
  }

  private static boolean installs(OperationRef operation) {
    return operation.relationship().isEmpty() && INSTALLING.contains(operation.shortName());
  }

  private void noteWrites(OperationRef operation, Value.Dict before, Value.Dict after) {
    Map<String, Value> changed = new LinkedHashMap<>(after.entries());
    changed.entrySet().removeAll(before.entries().entrySet());
    for (Runs runs : runsToAddTo(operation)) {
      runs.written.putAll(changed);
      runs.written.keySet().retainAll(after.entries().keySet());
    }
  }

  /** Retries count, since that is how an operation waits for what it has asked for. */
  private void noteEnd(Begun step, InstanceEvent.Ending ending) {
    if (ending.summary().kind() != Attempt.Ending.RESCHEDULED) {
      begun.remove(ending.step());
    }
    Duration taken = Duration.between(step.since(), ending.at()).truncatedTo(ChronoUnit.MILLIS);
    if (ending instanceof InstanceEvent.OperationSucceeded && !taken.isNegative()) {
      for (Runs runs : runsToAddTo(step.operation())) {
        runs.durations.addFirst(taken);
        if (runs.durations.size() > MOST_RUNS) {
          runs.durations.removeLast();
        }
      }
    }
  }

  private List<Runs> runsToAddTo(OperationRef operation) {
    String label =
        OperationSelector.label(operation, contents.layout(replay.deployment().topology()));
    return List.of(
        ofInstances.computeIfAbsent(operation, any -> new Runs()),
        ofNodes.computeIfAbsent(label, any -> new Runs()));
  }

  /** The instance's own, and then those of all instances of its node. */
  private Stream<Runs> runsOf(OperationRef operation, Layout layout) {
    return Stream.concat(
        Stream.ofNullable(ofInstances.get(operation)),
        Stream.ofNullable(ofNodes.get(OperationSelector.label(operation, layout))));
  }

  /** The median of its latest successes. */
  Optional<Duration> durationOf(OperationRef operation, Layout layout) {
    return runsOf(operation, layout)
        .map(runs -> runs.durations.stream().sorted().toList())
        .filter(all -> !all.isEmpty())
        .findFirst()
        .map(all -> all.get(all.size() / 2).plus(all.get((all.size() - 1) / 2)).dividedBy(2))
        .map(median -> median.truncatedTo(ChronoUnit.MILLIS));
  }

  Stream<Duration> durations() {
    return ofInstances.values().stream().flatMap(runs -> runs.durations.stream());
  }

  /** By key, the runtime properties that it has set when it installed the instance. */
  Map<String, Value> writtenBy(OperationRef operation, Layout layout) {
    return runsOf(operation, layout).map(runs -> runs.written).findFirst().orElse(Map.of());
  }

  /** The deployment and its instances at the end of the history. */
  DeploymentReplay end() {
    return replay;
  }
}
