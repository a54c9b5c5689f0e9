package dev.orrery.spi.workflow;

import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.engine.workflow.FailurePolicy;
import dev.orrery.engine.workflow.lifecycle.CurrentInstances;
import dev.orrery.engine.workflow.lifecycle.InstallSchedule;
import dev.orrery.engine.workflow.lifecycle.UninstallSchedule;
import java.util.Collection;
import java.util.List;

/** The schedules of the built-in install and uninstall, for some of a deployment's instances. */
public final class Lifecycles {
  private Lifecycles() {}

  /** Brings them to {@code started}. Sources that stay then establish their links to them. */
  public static Schedule install(WorkflowContext context, Collection<NodeInstance> chosen) {
    return InstallSchedule.replacingLeftovers(context, chosen);
  }

  /** Brings them to {@code deleted}. Sources that stay unlink from them first. */
  public static Schedule uninstall(
      WorkflowContext context, Collection<NodeInstance> chosen, Step.OnFailure onFailure) {
    return UninstallSchedule.of(CurrentInstances.of(context), chosen, FailurePolicy.of(onFailure));
  }

  /** The steps that bring one instance to {@code started}. Ordering it is left to the caller. */
  public static List<Step> installSteps(WorkflowContext context, NodeInstance instance) {
    return InstallSchedule.stepsOf(context, instance);
  }

  /** The steps that bring one instance to {@code deleted}. Ordering it is left to the caller. */
  public static List<Step> uninstallSteps(
      WorkflowContext context, NodeInstance instance, Step.OnFailure onFailure) {
    return UninstallSchedule.stepsOf(
        CurrentInstances.of(context), instance, FailurePolicy.of(onFailure));
  }
}
