package dev.orrery.engine.workflow.operate;

import dev.orrery.api.update.MaxUnavailable;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.workflow.FixedPhaseWorkflow;
import dev.orrery.engine.workflow.InstanceFilters;
import dev.orrery.engine.workflow.WorkflowParameters;
import dev.orrery.engine.workflow.lifecycle.Batches;
import dev.orrery.engine.workflow.lifecycle.CurrentInstances;
import dev.orrery.engine.workflow.lifecycle.RollingSchedule;
import dev.orrery.engine.workflow.lifecycle.StepCollector;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.Workflow;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Runs lifecycle operations, each on all instances before the next. Even stop goes targets first.
 */
public final class LifecycleOperations extends FixedPhaseWorkflow {
  /** An operation, and the parameter that holds its inputs. */
  private record Part(String operation, String inputs) {}

  private final List<Part> parts;

  private LifecycleOperations(String name, Part... parts) {
    super(name);
    this.parts = List.of(parts);
    this.parts.forEach(part -> takes(part.inputs(), Parameter.of("dict", Value.Dict.EMPTY)));
    takes(WorkflowParameters.IN_ORDER, WorkflowParameters.flag(true));
  }

  /** The workflow that runs the operation of its own name, such as {@code start}. */
  public static Workflow named(String operation) {
    return new LifecycleOperations(operation, new Part(operation, "operation_parms"));
  }

  public static Workflow restart() {
    LifecycleOperations restart =
        new LifecycleOperations(
            "restart", new Part("stop", "stop_parms"), new Part("start", "start_parms"));
    restart.takes(MaxUnavailable.PARAMETER, WorkflowParameters.limit());
    return restart;
  }

  @Override
  protected List<Supplier<Next>> phases(WorkflowContext context) {
    Optional<MaxUnavailable> limit =
        parameters().containsKey(MaxUnavailable.PARAMETER)
            ? WorkflowParameters.of(context).maxUnavailable()
            : Optional.empty();
    return limit.isPresent()
        ? List.of(() -> rolling(context, limit.get()))
        : parts.stream().<Supplier<Next>>map(part -> () -> phase(part, context)).toList();
  }

  private Next rolling(WorkflowContext context, MaxUnavailable limit) {
    WorkflowParameters given = WorkflowParameters.of(context);
    List<Function<NodeInstance, List<Step>>> steps =
        parts.stream()
            .map(
                part ->
                    OperationPhase.steps(
                        context.layout(),
                        node -> Optional.of(StepCollector.LIFECYCLE + part.operation()),
                        given.dict(part.inputs())))
            .toList();
    List<NodeInstance> chosen =
        InstanceFilters.select(context).stream()
            .filter(each -> steps.stream().anyMatch(part -> !part.apply(each).isEmpty()))
            .toList();
    Batches batches = Batches.withContents(CurrentInstances.of(context), chosen, limit);
    return Next.phase(
        "roll",
        RollingSchedule.restarting(batches, given.isOn(WorkflowParameters.IN_ORDER), steps));
  }

  private static Next phase(Part part, WorkflowContext context) {
    return OperationPhase.of(
        part.operation(),
        context,
        node -> Optional.of(StepCollector.LIFECYCLE + part.operation()),
        WorkflowParameters.of(context).dict(part.inputs()));
  }
}
