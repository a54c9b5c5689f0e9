package dev.orrery.engine.workflow.health;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.workflow.BuiltInWorkflowContext;
import dev.orrery.engine.workflow.lifecycle.PendingInstanceWork;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Decides whether a check for drift is followed by an update. Each instance gets one update for its
 * drift, and no other until a check has found it free of drift, so no schedule can loop.
 */
public final class DriftMend {
  /** The parameter of {@code check_drift} that asks for the update. */
  public static final String PARAMETER = "mend";

  /** How the error of an update begins whose turn came too late. */
  public static final String REFUSED = "the drift is not mended: ";

  /** A user's workflow may give its phases any name, and has no reason to keep this memo. */
  private static final Value MARK = Value.of("mends_drift");

  private static final String MENDING = "mend";
  private static final String DECLINING = "not_mended";

  /** The system property with the id of the check that has asked for an update. */
  private static final String TRIED = "drift_mend_tried";

  private DriftMend() {}

  /** Whether a phase with this memo has decided on the update. */
  public static boolean isDecidedBy(Value memo) {
    return memo.equals(MARK);
  }

  /** The step, if one is needed, by which an instance with no drift may be mended again. */
  static List<Step> afterCleanCheck(WorkflowContext context, String instanceId) {
    return askedBy(context, instanceId).isPresent()
        ? List.of(new Step.SetSystemProperties(Value.Dict.EMPTY, List.of(TRIED)))
        : List.of();
  }

  /** What follows these results once they are stored. */
  static Next after(WorkflowContext context, List<CheckResult> results) {
    List<String> drifted =
        results.stream()
            .filter(DriftCheck::isFoundBy)
            .map(each -> each.operation().runnerId())
            .distinct()
            .toList();
    if (drifted.isEmpty()) {
      return Next.success();
    }
    Optional<String> obstacle =
        obstacle(context).or(BuiltInWorkflowContext.of(context)::obstacleToMending);
    if (obstacle.isPresent()) {
      return declining(drifted.get(0), obstacle.get());
    }
    Map<String, Boolean> byCheck = new HashMap<>();
    Predicate<String> counts =
        check -> byCheck.computeIfAbsent(check, any -> ledToAnUpdate(context, check));
    List<String> untried =
        drifted.stream().filter(id -> askedBy(context, id).filter(counts).isEmpty()).toList();
    if (untried.isEmpty()) {
      return declining(
          drifted.get(0),
          "an update was started for this drift already, and no check has found it gone");
    }
    Schedule.Builder notes = Schedule.builder();
    Step tried =
        new Step.SetSystemProperties(
            Value.Dict.EMPTY.with(TRIED, Value.of(context.executionId())), List.of());
    untried.forEach(id -> notes.add(id, List.of(tried)));
    return Next.phase(MENDING, notes.build()).remembering(MARK);
  }

  /** Why no update may run that nobody has asked for in person. */
  public static Optional<String> obstacle(WorkflowContext context) {
    PendingInstanceWork pending = PendingInstanceWork.of(context);
    return context.layout().instances().stream().anyMatch(each -> pending.workOf(each).isPresent())
        ? Optional.of(
            "an earlier update or repair is unfinished, and an update would carry on with it")
        : Optional.empty();
  }

  private static Next declining(String speaker, String why) {
    Schedule.Builder schedule = Schedule.builder();
    schedule.add(speaker, List.of(new Step.Announce("No update is started: " + why)));
    return Next.phase(DECLINING, schedule.build());
  }

  private static Optional<String> askedBy(WorkflowContext context, String instanceId) {
    return context.systemPropertiesOf(instanceId).get(TRIED).map(Value::display);
  }

  /**
   * One that still waits counts. So does a check that is no longer listed, or there could be a
   * loop.
   */
  private static boolean ledToAnUpdate(WorkflowContext context, String checkId) {
    return BuiltInWorkflowContext.of(context)
        .updatesCausedBy(checkId)
        .map(updates -> updates.stream().anyMatch(DriftMend::hasItsTurn))
        .orElse(true);
  }

  private static boolean hasItsTurn(ExecutionInfo update) {
    return !update.status().hasEnded()
        || (update.startedAt().isPresent()
            && update.error().filter(why -> why.startsWith(REFUSED)).isEmpty());
  }
}
