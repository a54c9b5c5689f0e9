package dev.orrery.engine.workflow.operate;

import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.workflow.Filters;
import dev.orrery.engine.workflow.Given;
import dev.orrery.engine.workflow.lifecycle.DependencyOrder;
import dev.orrery.engine.workflow.lifecycle.Sequence;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** One operation, on each chosen instance whose node maps it. */
final class Round {
  private Round() {}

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
    List<NodeInstance> chosen = Filters.select(context);
    Function<NodeInstance, List<Step>> steps =
        each -> {
          Node node = layout.nodeOf(each);
          Sequence sequence = new Sequence(node, Step.OnFailure.RETRY);
          fullName.apply(node).ifPresent(full -> sequence.run(Step.run(full).withInputs(inputs)));
          return sequence.steps();
        };
    return Next.phase(
        name,
        Given.to(context).isOn(Given.IN_ORDER)
            ? DependencyOrder.targetsFirst(layout, chosen, steps)
            : DependencyOrder.none(chosen, steps));
  }
}
