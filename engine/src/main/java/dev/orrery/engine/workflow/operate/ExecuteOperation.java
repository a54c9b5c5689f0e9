package dev.orrery.engine.workflow.operate;

import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.Operation;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.workflow.FixedPhaseWorkflow;
import dev.orrery.engine.workflow.InstanceFilters;
import dev.orrery.engine.workflow.WorkflowParameters;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Runs any one operation of nodes. */
public final class ExecuteOperation extends FixedPhaseWorkflow {
  private static final String OPERATION = "operation";
  private static final String KWARGS = "operation_kwargs";
  private static final String OVERRIDE = "allow_kwargs_override";

  public ExecuteOperation() {
    super("execute_operation");
    takes(OPERATION, Parameter.mandatory("string"));
    takes(KWARGS, Parameter.of("dict", Value.Dict.EMPTY));
    takes(OVERRIDE, Parameter.of("boolean", Value.none()));
    takes(WorkflowParameters.IN_ORDER, WorkflowParameters.flag(false));
  }

  @Override
  public void check(WorkflowContext context) {
    OperationName operation = operationOf(context);
    chosenNodes(context).forEach(operation::requireUnambiguous);
  }

  @Override
  protected List<Supplier<Next>> phases(WorkflowContext context) {
    return List.of(() -> phase(context));
  }

  private Next phase(WorkflowContext context) {
    OperationName operation = operationOf(context);
    Value.Dict kwargs = WorkflowParameters.of(context).dict(KWARGS);
    if (!WorkflowParameters.of(context).isOn(OVERRIDE)) {
      for (Node node : chosenNodes(context)) {
        List<String> both = new ArrayList<>(kwargs.entries().keySet());
        Optional<Operation> mapped = operation.in(node).map(node.operations()::get);
        both.retainAll(mapped.map(Operation::inputs).orElse(Map.of()).keySet());
        if (!both.isEmpty()) {
          return Next.failure(
              "%s gives %s, which the node '%s' already gives to %s; %s=true allows that"
                  .formatted(
                      KWARGS, WorkflowParameters.listed(both), node.id(), operation, OVERRIDE));
        }
      }
    }
    return OperationPhase.of(name(), context, operation::in, kwargs);
  }

  private static OperationName operationOf(WorkflowContext context) {
    return OperationName.of(
        context.layout().plan(), WorkflowParameters.of(context).text(OPERATION).orElse(""));
  }

  private static Collection<Node> chosenNodes(WorkflowContext context) {
    Map<String, Node> nodes = new LinkedHashMap<>();
    InstanceFilters.select(context)
        .forEach(each -> nodes.put(each.nodeId(), context.layout().nodeOf(each)));
    return nodes.values();
  }
}
