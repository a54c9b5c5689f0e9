package dev.orrery.engine.workflow.operate;

import dev.orrery.api.InstanceEdit;
import dev.orrery.api.InstanceState;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.property.PropertyDraft;
import dev.orrery.engine.workflow.BuiltInWorkflow;
import dev.orrery.engine.workflow.BuiltInWorkflowContext;
import dev.orrery.engine.workflow.WorkflowParameters;
import dev.orrery.engine.workflow.lifecycle.CurrentInstances;
import dev.orrery.engine.workflow.lifecycle.PendingInstanceWork;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Sets one instance's state and runtime properties by hand, so that the journal says who did. */
public final class EditInstance extends BuiltInWorkflow {
  public static final String NAME = "edit_instance";
  private static final String INSTANCE = "node_instance_id";
  private static final String STATE = "state";
  private static final String SET = "set";
  private static final String REMOVE = "remove";
  private static final String UP_TO_DATE = "up_to_date";

  public EditInstance() {
    super(NAME);
    takes(INSTANCE, Parameter.mandatory("node_instance"));
    takes(STATE, Parameter.of("string", Value.of("")));
    takes(SET, Parameter.of("dict", Value.Dict.EMPTY));
    takes(REMOVE, Parameter.listOf("string"));
    takes(UP_TO_DATE, WorkflowParameters.flag(false));
  }

  /** The parameters that lead from the present properties to those of the edit. */
  public static Value.Dict parametersOf(
      InstanceEdit edit, Value.Dict present, UnaryOperator<Value> conceal) {
    Value.Dict wanted = edit.runtimeProperties().orElse(present);
    Map<String, Value> changed = new LinkedHashMap<>(wanted.entries());
    changed.entrySet().removeAll(present.entries().entrySet());
    List<Value> removed =
        present.entries().keySet().stream()
            .filter(key -> wanted.get(key).isEmpty())
            .map(Value::of)
            .toList();
    return Value.Dict.EMPTY
        .with(INSTANCE, Value.of(edit.instanceId()))
        .with(STATE, Value.of(edit.state().map(InstanceState::label).orElse("")))
        .with(SET, conceal.apply(new Value.Dict(changed)))
        .with(REMOVE, new Value.Items(removed));
  }

  @Override
  public void check(WorkflowContext context) {
    WorkflowParameters.of(context).requireInstances(INSTANCE);
    var unused = stepsFor(WorkflowParameters.of(context));
  }

  @Override
  public Next next(WorkflowContext context) {
    if (!context.earlier().isEmpty()) {
      return Next.success();
    }
    check(context);
    Schedule.Builder schedule = Schedule.builder();
    WorkflowParameters given = WorkflowParameters.of(context);
    String id = context.parameters().get(INSTANCE).orElseThrow().display();
    List<Step> steps = new ArrayList<>(stepsFor(given));
    if (given.isOn(UP_TO_DATE)) {
      steps.addAll(BuiltInWorkflowContext.of(context).changedSecrets().applying(id));
    }
    schedule.add(id, steps);
    return Next.phase(NAME, schedule.build());
  }

  private static List<Step> stepsFor(WorkflowParameters given) {
    List<Step> steps = new ArrayList<>();
    Value.Dict set = given.dict(SET);
    List<String> removed = List.copyOf(given.names(REMOVE));
    if (PropertyDraft.isTooDeep(set)) {
      throw Refusal.invalid("the runtime properties are nested too deeply to be stored");
    }
    Optional<String> state = given.text(STATE);
    if (set.truthy() || !removed.isEmpty() || state.isEmpty()) {
      steps.add(new Step.SetProperties(set, removed));
    }
    state.ifPresent(label -> steps.add(Step.set(InstanceState.labelled(label))));
    if (given.isOn(UP_TO_DATE)) {
      steps.add(CurrentInstances.UP_TO_DATE);
      steps.add(PendingInstanceWork.updated());
    }
    return steps;
  }
}
