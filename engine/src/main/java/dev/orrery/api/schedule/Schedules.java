package dev.orrery.api.schedule;

import dev.orrery.api.Arguments;
import dev.orrery.api.ExecutionLimits;
import dev.orrery.api.Orrery;
import dev.orrery.api.RequestedBy;
import java.util.List;
import java.util.concurrent.CompletionStage;

/**
 * Deployments' schedules. They are stored durably and go with their deployment. An engine that
 * {@linkplain Orrery.Builder#autonomous works by itself} starts each occurrence once.
 */
public interface Schedules {
  /**
   * Refused if the id is taken, or if the workflow or its parameters would be. Text among those is
   * read by the declared type, here and in {@link #update}.
   */
  default CompletionStage<ScheduleInfo> create(
      String deploymentId, String id, Routine routine, @RequestedBy String requestedBy) {
    return create(deploymentId, id, routine, Arguments.ofTexts(routine.parameters()), requestedBy);
  }

  /** The same, with parameters as someone typed them in place of the routine's. */
  CompletionStage<ScheduleInfo> create(
      String deploymentId,
      String id,
      Routine routine,
      Arguments parameters,
      @RequestedBy String requestedBy);

  /** The same, with a time limit and retry options for its executions. */
  default CompletionStage<ScheduleInfo> createWithLimits(
      String deploymentId,
      String id,
      Routine routine,
      Arguments parameters,
      ExecutionLimits limits,
      @RequestedBy String requestedBy) {
    throw new UnsupportedOperationException("this engine's schedules have no limits");
  }

  /** The schedule keeps its limits. */
  CompletionStage<ScheduleInfo> update(String deploymentId, String id, Routine routine);

  /** Replaces its limits too. */
  default CompletionStage<ScheduleInfo> updateWithLimits(
      String deploymentId, String id, Routine routine, ExecutionLimits limits) {
    throw new UnsupportedOperationException("this engine's schedules have no limits");
  }

  /** The time limit and retry options of a schedule's executions. */
  default CompletionStage<ExecutionLimits> limits(String deploymentId, String id) {
    return get(deploymentId, id).thenApply(found -> ExecutionLimits.NONE);
  }

  CompletionStage<ScheduleInfo> get(String deploymentId, String id);

  /** In order of deployment, and then of id. */
  CompletionStage<List<ScheduleInfo>> list();

  CompletionStage<Void> delete(String deploymentId, String id);
}
