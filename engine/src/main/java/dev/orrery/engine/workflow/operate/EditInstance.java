package dev.orrery.engine.workflow.operate;

import dev.orrery.api.InstanceEdit;
import dev.orrery.api.InstanceState;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.property.PropertyDraft;
import dev.orrery.engine.workflow.WorkflowParameters;
import dev.orrery.engine.workflow.lifecycle.CurrentInstances;
import dev.orrery.engine.workflow.lifecycle.PendingInstanceWork;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.Workflow;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Sets one instance's state and runtime properties by hand, so that the journal says who did. */
public final class EditInstance implements Workflow {
  public static final String NAME = "edit_instance";
  private static final String INSTANCE = "node_instance_id";
  private static final String STATE = "state";
  private static final String SET = "set";
  private static final String REMOVE = "remove";
  private static final String UP_TO_DATE = "up_to_date";

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Map<String, Parameter> parameters() {
    Map<String, Parameter> declared = new LinkedHashMap<>();
    declared.put(INSTANCE, Parameter.mandatory("node_instance"));
    declared.put(STATE, Parameter.of("string", Value.of("")));
    declared.put(SET, Parameter.of("dict", Value.Dict.EMPTY));
    declared.put(REMOVE, Parameter.listOf("string"));
    declared.put(UP_TO_DATE, WorkflowParameters.flag(false));
    return declared;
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
    WorkflowParameters.to(context).requireInstances(INSTANCE);
    var unused = stepsFor(context.parameters());
  }

  @Override
  public Next next(WorkflowContext context) {
    if (!context.earlier().isEmpty()) {
      return Next.success();
    }
    check(context);
    Schedule.Builder schedule = Schedule.builder();
    schedule.add(
        context.parameters().get(INSTANCE).orElseThrow().display(), stepsFor(context.parameters()));
    return Next.phase(NAME, schedule.build());
  }

  private static List<Step> stepsFor(Value.Dict given) {
    List<Step> steps = new ArrayList<>();
    Value.Dict set = (Value.Dict) given.get(SET).filter(Value::truthy).orElse(Value.Dict.EMPTY);
    List<String> removed =
        given.get(REMOVE).orElseThrow() instanceof Value.Items keys
            ? keys.values().stream().map(Value::display).toList()
            : List.of();
    if (PropertyDraft.isTooDeep(set)) {
      throw new Refusal(
          Refusal.Reason.INVALID, "the runtime properties are nested too deeply to be stored");
    }
    Optional<Value> state = given.get(STATE).filter(Value::truthy);
    if (set.truthy() || !removed.isEmpty() || state.isEmpty()) {
      steps.add(new Step.SetProperties(set, removed));
    }
    state.ifPresent(label -> steps.add(Step.set(InstanceState.labelled(label.display()))));
    if (given.get(UP_TO_DATE).filter(Value::truthy).isPresent()) {
      steps.add(CurrentInstances.UP_TO_DATE);
      steps.add(PendingInstanceWork.updated());
    }
    return steps;
  }
}
