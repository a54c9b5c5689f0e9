package dev.orrery.engine.workflow;

import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.engine.workflow.lifecycle.Installation;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Workflow;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.Map;

/** Brings instances to {@code started}, each from where it is. */
final class Install implements Workflow {
  @Override
  public String name() {
    return "install";
  }

  @Override
  public Map<String, Parameter> parameters() {
    return Filters.declared();
  }

  @Override
  public Next next(WorkflowContext context) {
    return context.earlier().isEmpty()
        ? Next.phase(
            name(), Installation.of(context.layout(), context::stateOf, Filters.select(context)))
        : Next.endingAs(context.earlier().get(0));
  }
}
