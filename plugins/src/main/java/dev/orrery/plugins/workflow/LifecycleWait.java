package dev.orrery.plugins.workflow;

import dev.orrery.api.OperationFailure;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.ctx.CtxArguments;
import dev.orrery.spi.workflow.Lifecycles;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.PhaseResult;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.List;

/** The built-in {@code install} or {@code uninstall}, of some instances. */
record LifecycleWait(String action, CtxArguments call) implements ScriptWait {
  @Override
  public List<String> lines() {
    return call.texts("instances").stream().map(this::line).toList();
  }

  String line(String id) {
    return "the %s of %s%s"
        .formatted(action, id, call.flag("ignore_failure") ? ", ignoring failures" : "");
  }

  /** The same for one instance of a graph. There is always a step, which shows that it has run. */
  List<Step> stepsOf(NodeInstance instance, WorkflowContext context) {
    List<Step> steps =
        action.equals("install")
            ? Lifecycles.installSteps(context, instance)
            : Lifecycles.uninstallSteps(context, instance, onFailure());
    return steps.isEmpty() ? List.of(new Step.Announce("nothing to " + action)) : steps;
  }

  private Step.OnFailure onFailure() {
    return call.flag("ignore_failure") ? Step.OnFailure.IGNORE : Step.OnFailure.RETRY;
  }

  @Override
  public Next.Phase plan(WorkflowContext context, Layout layout) {
    List<NodeInstance> chosen =
        call.texts("instances").stream().map(id -> ScriptWait.instance(layout, id)).toList();
    return Next.phase(
        action,
        action.equals("install")
            ? Lifecycles.install(context, chosen)
            : Lifecycles.uninstall(context, chosen, onFailure()));
  }

  /** The errors. */
  @Override
  public Value answer(PhaseResult result, int phase, Layout before) {
    return Value.Items.of(result.failures().stream().map(LifecycleWait::errorOf));
  }

  static Value errorOf(OperationFailure failure) {
    return Value.of(failure.operation() + " failed: " + failure.message());
  }
}
