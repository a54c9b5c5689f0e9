package dev.orrery.engine.workflow.health;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.workflow.lifecycle.PendingInstanceWork;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.List;
import java.util.Optional;

/**
 * Decides whether a check for drift is followed by an update. Each instance gets one update for its
 * drift, and no other until a check has found it free of drift, so no schedule can loop.
 */
public final class DriftMend {
  /** The parameter of {@code check_drift} that asks for the update. */
  public static final String PARAMETER = "mend";

  /** A user's workflow may give its phases any name, and has no reason to keep this memo. */
  private static final Value MARK = Value.of("mends_drift");

  private static final String MENDING = "mend";
  private static final String DECLINING = "not_mended";
  private static final String TRIED = "drift_mend_tried";

  private DriftMend() {}

  /** Whether a phase with this memo has decided on the update. */
  public static boolean isDecidedBy(Value memo) {
    return memo.equals(MARK);
  }

  /** The step, if one is needed, by which an instance with no drift may be mended again. */
  static List<Step> afterCleanCheck(WorkflowContext context, String instanceId) {
    return wasTried(context, instanceId)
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
    Optional<String> obstacle = obstacle(context);
    if (obstacle.isPresent()) {
      return declining(drifted.get(0), obstacle.get());
    }
    List<String> untried = drifted.stream().filter(id -> !wasTried(context, id)).toList();
    if (untried.isEmpty()) {
      return declining(
          drifted.get(0),
          "an update was started for this drift already, and no check has found it gone");
    }
    Schedule.Builder notes = Schedule.builder();
    Step tried =
        new Step.SetSystemProperties(Value.Dict.EMPTY.with(TRIED, Value.of(true)), List.of());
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

  private static boolean wasTried(WorkflowContext context, String instanceId) {
    return context.systemPropertiesOf(instanceId).get(TRIED).isPresent();
  }
}
