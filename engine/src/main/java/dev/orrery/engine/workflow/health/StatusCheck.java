package dev.orrery.engine.workflow.health;

import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.workflow.lifecycle.InstallSteps;
import dev.orrery.engine.workflow.lifecycle.StepCollector;
import dev.orrery.engine.workflow.lifecycle.StoredVerdicts;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The check of an instance's status, and its last result in the system properties. */
public final class StatusCheck {
  private static final String CHECK = "cloudify.interfaces.validation.check_status";
  private static final String CURRENT = StoredVerdicts.STATUS;
  private static final String PREVIOUS = "previous_status";

  /** Notes that an instance was repaired, which counts as passing until the next check. */
  static final Step HEALED =
      new Step.SetSystemProperties(
          Value.Dict.EMPTY.with(CURRENT, StoredVerdicts.HEALED), List.of());

  private StatusCheck() {}

  public static boolean canBeChecked(Node node) {
    return node.operations().containsKey(CHECK);
  }

  /** An instance's check, or no step if its node has none. */
  public static Function<NodeInstance, List<Step>> check(Layout layout, Step.OnFailure onFailure) {
    return each -> new StepCollector(layout.nodeOf(each), onFailure).run(CHECK).steps();
  }

  /** The node's own repair, if it has one, and the note that it has succeeded. */
  public static List<Step> healing(Node node) {
    List<Step> steps = new ArrayList<>(InstallSteps.heal(node).steps());
    if (InstallSteps.canHeal(node)) {
      steps.add(HEALED);
    }
    return steps;
  }

  /** The schedule that stores these results, as far as they change anything. */
  public static Schedule storing(WorkflowContext context, List<CheckResult> results) {
    Schedule.Builder schedule = Schedule.builder();
    for (CheckResult result : results) {
      String id = result.operation().instanceId();
      Value.Dict values =
          Value.Dict.EMPTY
              .with(CURRENT, result.toValue())
              .with(PREVIOUS, context.systemPropertiesOf(id).get(CURRENT).orElse(Value.none()));
      List<Step> steps = CheckResult.noting(context, id, values);
      if (!steps.isEmpty()) {
        schedule.add(id, steps);
      }
    }
    return schedule.build();
  }

  /** Whether the stored status is good, if there is one. */
  static Optional<Boolean> isOk(WorkflowContext context, String instanceId) {
    return StoredVerdicts.isOk(context.systemPropertiesOf(instanceId));
  }
}
