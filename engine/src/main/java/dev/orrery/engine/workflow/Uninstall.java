package dev.orrery.engine.workflow;

import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.workflow.lifecycle.Uninstallation;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.Workflow;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.Map;

/** Brings instances to {@code deleted}, each from where it is. */
final class Uninstall implements Workflow {
  private static final String IGNORE_FAILURE = "ignore_failure";

  @Override
  public String name() {
    return "uninstall";
  }

  @Override
  public Map<String, Parameter> parameters() {
    Map<String, Parameter> declared = Filters.declared();
    declared.put(IGNORE_FAILURE, Parameter.of("boolean", Value.of(false)));
    return declared;
  }

  @Override
  public Next next(WorkflowContext context) {
    if (!context.earlier().isEmpty()) {
      return Next.endingAs(context.earlier().get(0));
    }
    boolean ignore = context.parameters().get(IGNORE_FAILURE).filter(Value::truthy).isPresent();
    Step.OnFailure onFailure = ignore ? Step.OnFailure.IGNORE : Step.OnFailure.RETRY;
    return Next.phase(
        name(),
        Uninstallation.of(context.layout(), context::stateOf, Filters.select(context), onFailure));
  }
}
