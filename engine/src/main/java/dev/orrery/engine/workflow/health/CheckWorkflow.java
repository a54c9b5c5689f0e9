package dev.orrery.engine.workflow.health;

import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.engine.workflow.InstanceFilters;
import dev.orrery.engine.workflow.WorkflowParameters;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.PhaseResult;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Workflow;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A workflow that runs checks, stores their verdicts, and then fails if a check did. */
abstract class CheckWorkflow implements Workflow {
  private final String name;
  private final boolean inOrderByDefault;

  CheckWorkflow(String name, boolean inOrderByDefault) {
    this.name = name;
    this.inOrderByDefault = inOrderByDefault;
  }

  /** One check to a segment. It is the same each time that it is asked for. */
  abstract Schedule checking(Layout layout, List<NodeInstance> chosen, boolean inOrder);

  abstract Schedule storing(WorkflowContext context, List<CheckResult> verdicts);

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final Map<String, Parameter> parameters() {
    Map<String, Parameter> declared = InstanceFilters.declared();
    declared.put(WorkflowParameters.IN_ORDER, WorkflowParameters.flag(inOrderByDefault));
    return declared;
  }

  @Override
  public final void check(WorkflowContext context) {
    InstanceFilters.check(context);
  }

  @Override
  public final Next next(WorkflowContext context) {
    List<PhaseResult> earlier = context.earlier();
    if (earlier.size() > 1) {
      return Next.endingAs(earlier.get(0));
    }
    Schedule checks =
        checking(
            context.layout(),
            InstanceFilters.select(context),
            WorkflowParameters.to(context).isOn(WorkflowParameters.IN_ORDER));
    return earlier.isEmpty()
        ? Next.phase(name, checks)
        : Next.phase("store", storing(context, CheckResult.of(checks, earlier.get(0))));
  }

  @Override
  public final Optional<String> obstacleToResuming(WorkflowContext context) {
    List<PhaseResult> earlier = context.earlier();
    return earlier.size() > 1 && !earlier.get(0).succeeded()
        ? Optional.of("its checks are over; start %s again for new results".formatted(name))
        : Optional.empty();
  }
}
