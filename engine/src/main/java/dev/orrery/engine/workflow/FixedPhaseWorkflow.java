package dev.orrery.engine.workflow;

import dev.orrery.api.update.MaxUnavailable;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.PhaseResult;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.List;
import java.util.function.Supplier;

/** A workflow over filtered instances whose phases are fixed. It ends at the first that fails. */
public abstract class FixedPhaseWorkflow extends BuiltInWorkflow {
  protected FixedPhaseWorkflow(String name) {
    super(name, InstanceFilters.declared());
  }

  /** What each phase is. It is asked when the phase before has succeeded. */
  protected abstract List<Supplier<Next>> phases(WorkflowContext context);

  @Override
  public void check(WorkflowContext context) {
    InstanceFilters.check(context);
    if (parameters().containsKey(MaxUnavailable.PARAMETER)) {
      var unused = WorkflowParameters.of(context).maxUnavailable();
    }
  }

  @Override
  public final Next next(WorkflowContext context) {
    List<PhaseResult> earlier = context.earlier();
    int done = earlier.size();
    if (done > 0 && !earlier.get(done - 1).succeeded()) {
      return Next.endingAs(earlier.get(done - 1));
    }
    List<Supplier<Next>> phases = phases(context);
    return done < phases.size() ? phases.get(done).get() : Next.success();
  }
}
