package dev.orrery.engine.cron;

import dev.orrery.api.ExecutionLimits;
import dev.orrery.api.schedule.Routine;
import dev.orrery.api.schedule.ScheduleInfo;
import java.time.Instant;
import java.util.Optional;

/**
 * A schedule as it is stored.
 *
 * @param changedBy who changed it last, if anyone has
 * @param limits those of its executions
 */
record ScheduleEntry(
    String deploymentId,
    String id,
    Routine routine,
    Optional<Instant> next,
    Optional<String> latestExecutionId,
    Optional<String> problem,
    String createdBy,
    Instant createdAt,
    Optional<String> changedBy,
    Optional<ExecutionLimits> limits) {
  static ScheduleEntry of(ScheduleInfo info, Optional<String> changedBy, ExecutionLimits limits) {
    return new ScheduleEntry(
        info.deploymentId(),
        info.id(),
        info.routine(),
        info.next(),
        info.latestExecutionId(),
        info.problem(),
        info.createdBy(),
        info.createdAt(),
        changedBy,
        Optional.of(limits).filter(any -> !limits.equals(ExecutionLimits.NONE)));
  }

  ExecutionLimits limitsOrNone() {
    return limits.orElse(ExecutionLimits.NONE);
  }

  ScheduleInfo info() {
    return new ScheduleInfo(
        deploymentId, id, routine, next, latestExecutionId, problem, createdBy, createdAt);
  }

  /** In whose name, and with whose rights, its executions run. */
  String author() {
    return changedBy.orElse(createdBy);
  }
}
