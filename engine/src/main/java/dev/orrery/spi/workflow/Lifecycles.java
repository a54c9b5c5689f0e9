package dev.orrery.spi.workflow;

import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.engine.workflow.lifecycle.CurrentInstances;
import dev.orrery.engine.workflow.lifecycle.FailurePolicy;
import dev.orrery.engine.workflow.lifecycle.Installation;
import dev.orrery.engine.workflow.lifecycle.Uninstallation;
import java.util.Collection;

/** The schedules of the built-in install and uninstall, for some of a deployment's instances. */
public final class Lifecycles {
  private Lifecycles() {}

  /** Brings them to {@code started}. Sources that stay then establish their links to them. */
  public static Schedule install(WorkflowContext context, Collection<NodeInstance> chosen) {
    return Installation.replacingLeftovers(context, chosen);
  }

  /** Brings them to {@code deleted}. Sources that stay unlink from them first. */
  public static Schedule uninstall(
      WorkflowContext context, Collection<NodeInstance> chosen, Step.OnFailure onFailure) {
    return Uninstallation.of(CurrentInstances.of(context), chosen, FailurePolicy.of(onFailure));
  }
}
