package dev.orrery.engine.deployment;

import dev.orrery.api.ExecutionStatus;
import dev.orrery.engine.instance.Pace;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * All that a deployment's stream says of one execution. How far its instances are is in theirs.
 *
 * @param number counts the deployment's executions from 1
 */
public record Execution(
    int number,
    Order order,
    Instant startedAt,
    List<PlannedPhase> phases,
    Pace pace,
    Optional<Conclusion> conclusion,
    Optional<Instant> endedAt) {

  static Execution begun(int number, Order order, Instant at) {
    return new Execution(number, order, at, List.of(), Pace.GO, Optional.empty(), Optional.empty());
  }

  public String id() {
    return order.executionId();
  }

  public ExecutionStatus status() {
    ExecutionStatus open =
        switch (pace) {
          case GO -> ExecutionStatus.STARTED;
          case DRAIN -> ExecutionStatus.CANCELLING;
          case KILL -> ExecutionStatus.KILL_CANCELLING;
        };
    return conclusion.map(Conclusion::status).orElse(open);
  }

  Execution with(PlannedPhase phase) {
    List<PlannedPhase> more = Stream.concat(phases.stream(), Stream.of(phase)).toList();
    return new Execution(number, order, startedAt, more, pace, conclusion, endedAt);
  }

  Execution at(Pace changed) {
    return new Execution(number, order, startedAt, phases, changed, conclusion, endedAt);
  }

  Execution ended(Conclusion how, Instant at) {
    return new Execution(number, order, startedAt, phases, pace, Optional.of(how), Optional.of(at));
  }
}
