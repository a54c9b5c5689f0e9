package dev.orrery.engine.deployment;

import dev.orrery.api.Cancellation;
import dev.orrery.api.Digest;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.instance.state.RunMode;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * All that a deployment's stream says of one execution. How far its instances are is in theirs.
 *
 * @param topology the one that it began with
 * @param cancellation the firmest that was asked for in this run
 * @param timedOutAt when this run reached its time limit
 * @param resumption the latest
 * @param setAside of housekeeping: the execution before it that can still be resumed
 */
public record Execution(
    Run run,
    ExecutionSpec spec,
    Instant startedAt,
    Digest topology,
    List<PlannedPhase> phases,
    Optional<Cancellation> cancellation,
    Optional<ExecutionResult> result,
    Optional<Instant> endedAt,
    Optional<Instant> timedOutAt,
    Optional<Resumption> resumption,
    Optional<Execution> setAside) {

  /**
   * The stretch from a start or a resume to the next end.
   *
   * @param execution counts the deployment's executions from 1
   */
  public record Run(int execution, int resumes) {}

  /**
   * A resume.
   *
   * @param executions how many the deployment had started by then
   */
  public record Resumption(Instant at, int executions) {}

  static Execution begun(
      int number, ExecutionSpec spec, Digest topology, Instant at, Optional<Execution> before) {
    Optional<Execution> setAside =
        before
            .filter(any -> spec.isHousekeeping())
            .flatMap(last -> last.spec.isHousekeeping() ? last.setAside : Optional.of(last))
            .filter(last -> last.status() != ExecutionStatus.TERMINATED)
            .filter(last -> last.topologyAtEnd().equals(topology));
    return new Execution(
        new Run(number, 0),
        spec,
        at,
        topology,
        List.of(),
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        setAside);
  }

  /** How many executions the deployment had started when this run began. */
  int executionsSoFar() {
    return resumption.map(Resumption::executions).orElse(number());
  }

  /** When this run is to be killed, unless it is being killed already. */
  Optional<Instant> deadline() {
    return spec.timeLimit()
        .filter(any -> runMode() != RunMode.KILL)
        .map(resumption.map(Resumption::at).orElse(startedAt)::plus);
  }

  boolean isOverdue(Instant now) {
    return deadline().filter(deadline -> !now.isBefore(deadline)).isPresent();
  }

  public String id() {
    return spec.executionId();
  }

  public int number() {
    return run.execution();
  }

  /** The topology that it had come to before the phase with this index. */
  public Digest topologyBefore(int phase) {
    return phases.subList(0, phase).stream()
        .flatMap(each -> each.topology().stream())
        .reduce(topology, (older, newer) -> newer);
  }

  /** The topology that it has come to so far. */
  public Digest topologyAtEnd() {
    return topologyBefore(phases.size());
  }

  public RunMode runMode() {
    return cancellation
        .map(how -> how == Cancellation.KILL ? RunMode.KILL : RunMode.DRAIN)
        .orElse(RunMode.GO);
  }

  public ExecutionStatus status() {
    return result
        .map(ExecutionResult::status)
        .or(() -> cancellation.map(Execution::statusDuring))
        .orElse(ExecutionStatus.STARTED);
  }

  private static ExecutionStatus statusDuring(Cancellation cancellation) {
    return switch (cancellation) {
      case CANCEL -> ExecutionStatus.CANCELLING;
      case FORCE -> ExecutionStatus.FORCE_CANCELLING;
      case KILL -> ExecutionStatus.KILL_CANCELLING;
    };
  }

  Execution with(PlannedPhase phase) {
    List<PlannedPhase> more = Stream.concat(phases.stream(), Stream.of(phase)).toList();
    return new Execution(
        run,
        spec,
        startedAt,
        topology,
        more,
        cancellation,
        result,
        endedAt,
        timedOutAt,
        resumption,
        setAside);
  }

  Execution cancelled(Cancellation how) {
    return new Execution(
        run,
        spec,
        startedAt,
        topology,
        phases,
        Optional.of(how),
        result,
        endedAt,
        timedOutAt,
        resumption,
        setAside);
  }

  Execution timedOut(Instant at) {
    return new Execution(
        run,
        spec,
        startedAt,
        topology,
        phases,
        Optional.of(Cancellation.KILL),
        result,
        endedAt,
        Optional.of(at),
        resumption,
        setAside);
  }

  Execution ended(ExecutionResult how, Instant at) {
    return new Execution(
        run,
        spec,
        startedAt,
        topology,
        phases,
        cancellation,
        Optional.of(how),
        Optional.of(at),
        timedOutAt,
        resumption,
        setAside);
  }

  Execution resumed(Resumption by) {
    return new Execution(
        new Run(number(), run.resumes() + 1),
        spec,
        startedAt,
        topology,
        phases,
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        Optional.of(by),
        setAside);
  }

  /** The memo of its latest phase, or of the one that this continues. */
  public Value latestMemo() {
    int index = phases.size() - 1;
    while (phases.get(index).continues()) {
      index--;
    }
    return phases.get(index).memo();
  }
}
