package dev.orrery.engine.workflow.operate;

import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.workflow.InstanceFilters;
import dev.orrery.engine.workflow.WorkflowParameters;
import dev.orrery.engine.workflow.lifecycle.InstanceOrder;
import dev.orrery.engine.workflow.lifecycle.PendingInstanceWork;
import dev.orrery.engine.workflow.lifecycle.StepCollector;
import dev.orrery.engine.workflow.lifecycle.StoredVerdicts;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** One operation, on each chosen instance whose node maps it. */
final class OperationPhase {
  private OperationPhase() {}

  /**
   * The phase that runs it.
   *
   * @param fullName the operation's name in a node, if the node has one
   * @param inputs added to the blueprint's, or put in their place
   */
  static Next.Phase of(
      String name,
      WorkflowContext context,
      Function<Node, Optional<String>> fullName,
      Value.Dict inputs) {
    Layout layout = context.layout();
    List<NodeInstance> chosen = InstanceFilters.select(context);
    boolean inOrder = WorkflowParameters.of(context).isOn(WorkflowParameters.IN_ORDER);
    Function<NodeInstance, List<Step>> operation = steps(layout, fullName, inputs);
    Function<NodeInstance, List<Step>> steps =
        each -> {
          List<Step> all = new ArrayList<>(operation.apply(each));
          if (!all.isEmpty()
              && fullName
                  .apply(layout.nodeOf(each))
                  .equals(Optional.of(StepCollector.LIFECYCLE + "stop"))) {
            all.addAll(StoredVerdicts.stopped(context.systemPropertiesOf(each.id())));
          }
          if (!all.isEmpty()
              && fullName
                  .apply(layout.nodeOf(each))
                  .equals(Optional.of(StepCollector.LIFECYCLE + "start"))) {
            all.addAll(PendingInstanceWork.of(context).restarted(each));
          }
          return all;
        };
    return Next.phase(name, InstanceOrder.of(layout, chosen, inOrder, steps));
  }

  static Function<NodeInstance, List<Step>> steps(
      Layout layout, Function<Node, Optional<String>> fullName, Value.Dict inputs) {
    return each -> {
      Node node = layout.nodeOf(each);
      StepCollector sequence = new StepCollector(node);
      fullName.apply(node).ifPresent(full -> sequence.run(Step.run(full).withInputs(inputs)));
      return sequence.steps();
    };
  }
}
