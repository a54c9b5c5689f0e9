package dev.orrery.engine.cron;

import dev.orrery.api.schedule.Routine;
import dev.orrery.api.schedule.ScheduleInfo;
import java.time.Instant;
import java.util.Optional;

/**
 * A schedule as it is stored.
 *
 * @param changedBy who changed it last, if anyone has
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
    Optional<String> changedBy) {

  static ScheduleEntry of(ScheduleInfo info, Optional<String> changedBy) {
    return new ScheduleEntry(
        info.deploymentId(),
        info.id(),
        info.routine(),
        info.next(),
        info.latestExecutionId(),
        info.problem(),
        info.createdBy(),
        info.createdAt(),
        changedBy);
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
