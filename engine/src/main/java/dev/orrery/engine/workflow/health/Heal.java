package dev.orrery.engine.workflow.health;

import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.workflow.BuiltInWorkflow;
import dev.orrery.engine.workflow.WorkflowParameters;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.Optional;

/** Repairs what is unhealthy: with its own heal operation, or else by reinstalling it. */
public final class Heal extends BuiltInWorkflow {
  public static final String NAME = "heal";

  static final String INSTANCE = "node_instance_id";
  static final String CHECK_STATUS = "check_status";
  static final String ALLOW_REINSTALL = "allow_reinstall";
  static final String FORCE_REINSTALL = "force_reinstall";

  public Heal() {
    super(NAME);
    takes(INSTANCE, Parameter.of("node_instance", Value.none()));
    // A note for whoever reads the history, where the parameters stand.
    takes("diagnose_value", Parameter.of("string", Value.of("Not provided")));
    takes(WorkflowParameters.IGNORE_FAILURE, Parameter.of("boolean", Value.none()));
    takes(CHECK_STATUS, WorkflowParameters.flag(true));
    takes(ALLOW_REINSTALL, WorkflowParameters.flag(true));
    takes(FORCE_REINSTALL, WorkflowParameters.flag(false));
  }

  @Override
  public void check(WorkflowContext context) {
    WorkflowParameters.of(context).requireInstances(INSTANCE);
  }

  @Override
  public Next next(WorkflowContext context) {
    check(context);
    return new HealProgress(context).next();
  }

  @Override
  public Optional<String> obstacleToResuming(WorkflowContext context) {
    return Optional.of("what it found may no longer hold; start it again");
  }
}
