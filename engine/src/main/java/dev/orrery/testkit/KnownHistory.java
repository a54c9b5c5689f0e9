package dev.orrery.testkit;

import dev.orrery.api.OperationRef;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.instance.state.AttemptId;
import dev.orrery.engine.instance.state.InstanceEvent;
import dev.orrery.engine.operation.OperationInvocation;
import dev.orrery.engine.operation.ResolvedOperation;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.revision.SecretMarks;
import dev.orrery.engine.simulation.MemoryStorage;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.engine.workflow.health.CheckResult;
import dev.orrery.engine.workflow.health.LastVerdict;
import dev.orrery.engine.workflow.lifecycle.InstallSteps;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.RuntimeProperties;
import dev.orrery.spi.storage.History;
import dev.orrery.spi.storage.JournalRow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What the histories of copied deployments say of their operations. It never changes. */
final class KnownHistory {
  static final KnownHistory NONE = new KnownHistory(Map.of());

  private final Map<String, PastOperations> byKey;
  private final Duration longest;

  private KnownHistory(Map<String, PastOperations> byKey) {
    this.byKey = byKey;
    this.longest =
        byKey.values().stream()
            .flatMap(PastOperations::durations)
            .max(Comparator.naturalOrder())
            .orElse(Duration.ZERO);
  }

  /**
   * Reads a store that holds nothing but copies, and gives it the marks that no journal has.
   *
   * @param changedSecrets by deployment and instance
   */
  static KnownHistory of(
      MemoryStorage copies, Map<String, Map<String, List<String>>> changedSecrets) {
    ContentStore contents = new ContentStore(copies.blobs());
    Map<String, PastOperations> byKey = new HashMap<>();
    for (JournalRow row : copies.rows()) {
      byKey
          .computeIfAbsent(
              StreamNames.keyOf(row.stream()),
              key -> new PastOperations(copies.startOf(key), contents))
          .add(copies.entryOf(row));
    }
    changedSecrets.forEach(
        (id, byInstance) ->
            new SecretMarks(copies, true)
                .restore(
                    Optional.ofNullable(byKey.get(StreamNames.ofDeployment(id)))
                        .orElseThrow(() -> Deployment.missing(id))
                        .end(),
                    byInstance));
    return new KnownHistory(byKey);
  }

  boolean covers(String deploymentId) {
    return !byKey.isEmpty() && byKey.containsKey(StreamNames.ofDeployment(deploymentId));
  }

  private Optional<PastOperations> pastOf(OperationInvocation call) {
    return byKey.isEmpty()
        ? Optional.empty()
        : Optional.ofNullable(byKey.get(StreamNames.ofDeployment(call.deploymentId())));
  }

  Duration longest() {
    return longest;
  }

  /** It may have been made of several attempts, so it is kept within the time-out of one. */
  Optional<Duration> durationOf(OperationInvocation call) {
    ResolvedOperation operation = call.resolved();
    Optional<Duration> limit = operation.mapping().timeout().map(it -> it.minus(it.dividedBy(100)));
    return pastOf(call)
        .flatMap(past -> past.durationOf(operation.ref(), operation.layout()))
        .map(usual -> limit.filter(it -> it.compareTo(usual) < 0).orElse(usual));
  }

  /**
   * What an operation does that has no script; none if that is a plain success.
   *
   * @param journal the simulation's, which says what has been mended since the copy was made
   * @param badVerdict is told if it is a check that fails or finds drift
   */
  Optional<Script> scriptFor(OperationInvocation call, History journal, Runnable badVerdict) {
    Optional<CheckResult> last = pastOf(call).flatMap(past -> lastResult(past, call, journal));
    if (last.isEmpty()) {
      return pastOf(call).flatMap(past -> lastWrites(past, call));
    }
    Value result = last.get().result();
    if (!last.get().ok()
        || (result.truthy() && !call.operation().equals(InstallSteps.CHECK_STATUS))) {
      badVerdict.run();
    }
    return Optional.of(
        Script.answering(
            last.get().ok() ? Outcome.done(result) : Outcome.aborted(result.display())));
  }

  private static Optional<CheckResult> lastResult(
      PastOperations past, OperationInvocation call, History journal) {
    OperationRef operation = call.resolved().ref();
    return LastVerdict.of(operation, past.end().instance(operation.runnerId()).systemProperties())
        .filter(verdict -> !verdict.isPlainSuccess())
        .filter(
            verdict ->
                Stream.concat(Stream.of(operation.runnerId()), operation.otherEndId().stream())
                    .noneMatch(id -> wasMended(verdict, id, past.end(), journal)))
        .map(LastVerdict::check);
  }

  /** Whether the instance has begun a new life, or has run a repair, since the copy was made. */
  private static boolean wasMended(
      LastVerdict verdict, String instanceId, DeploymentReplay copied, History journal) {
    List<Object> events = new ArrayList<>();
    journal.readStream(
        StreamNames.ofInstance(copied.deployment().id(), instanceId),
        copied.versionOf(instanceId),
        row -> events.add(JournalEntry.read(row).event()));
    Set<AttemptId> repairs = new HashSet<>();
    for (Object event : events) {
      if (event instanceof InstanceEvent.OperationStarted started
          && verdict.isMendedBy(started.operation())) {
        repairs.add(started.attempt());
      } else if ((event instanceof InstanceEvent.OperationSucceeded done
              && repairs.contains(done.attempt()))
          || (event instanceof InstanceEvent.StateChanged changed && !changed.state().isLive())) {
        return true;
      }
    }
    return false;
  }

  /** Stand-ins for the properties that the instance lacks, which later operations may read. */
  private static Optional<Script> lastWrites(PastOperations past, OperationInvocation call) {
    Map<String, Value> written = past.writtenBy(call.resolved().ref(), call.resolved().layout());
    Script.Action filling =
        invocation -> {
          RuntimeProperties own = invocation.subject().runner().runtimeProperties();
          written.forEach(
              (key, value) -> {
                if (own.get(ValuePath.of(key)).isEmpty()) {
                  own.set(ValuePath.of(key), value);
                }
              });
          return Outcome.done();
        };
    return written.isEmpty() ? Optional.empty() : Optional.of(Script.doing(filling));
  }
}
