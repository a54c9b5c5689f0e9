package dev.orrery.engine.workflow;

import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.PhaseResult;
import dev.orrery.spi.workflow.Workflow;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** A workflow over filtered instances whose phases are fixed. It ends at the first that fails. */
public abstract class FixedPhaseWorkflow implements Workflow {
  private final String name;
  private final Map<String, Parameter> parameters = InstanceFilters.declared();

  protected FixedPhaseWorkflow(String name) {
    this.name = name;
  }

  /** Adds a parameter to the filters. */
  protected final void takes(String parameter, Parameter declaration) {
    parameters.put(parameter, declaration);
  }

  /** What each phase is. It is asked when the phase before has succeeded. */
  protected abstract List<Supplier<Next>> stages(WorkflowContext context);

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final Map<String, Parameter> parameters() {
    return Collections.unmodifiableMap(parameters);
  }

  @Override
  public void check(WorkflowContext context) {
    InstanceFilters.check(context);
  }

  @Override
  public final Next next(WorkflowContext context) {
    List<PhaseResult> earlier = context.earlier();
    int done = earlier.size();
    if (done > 0 && !earlier.get(done - 1).succeeded()) {
      return Next.endingAs(earlier.get(done - 1));
    }
    List<Supplier<Next>> stages = stages(context);
    return done < stages.size() ? stages.get(done).get() : Next.success();
  }
}
