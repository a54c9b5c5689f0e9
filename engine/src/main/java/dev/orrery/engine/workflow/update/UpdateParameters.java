package dev.orrery.engine.workflow.update;

import dev.orrery.api.Arguments;
import dev.orrery.api.Refusal;
import dev.orrery.api.update.MaxUnavailable;
import dev.orrery.api.update.UpdateOption;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.workflow.FailurePolicy;
import dev.orrery.engine.workflow.UpdateTerms;
import dev.orrery.engine.workflow.WorkflowParameters;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.WorkflowContext;
import java.math.BigInteger;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The parameters of the {@code update} workflow. */
public record UpdateParameters(
    Optional<String> blueprintId,
    Arguments inputs,
    Set<UpdateOption> switches,
    List<String> reinstallList,
    Optional<Long> toRevision,
    Optional<MaxUnavailable> maxUnavailable) {

  static final String PREVIEW = "preview";
  private static final String BLUEPRINT = "blueprint_id";
  private static final String TO_REVISION = UpdateTerms.TO_REVISION;
  private static final String INPUTS = "inputs";
  private static final String REINSTALL = "reinstall_list";
  private static final String WORKFLOW = "workflow_id";

  public UpdateParameters {
    if (toRevision.isPresent() && (blueprintId.isPresent() || inputs.typedBy(Map.of()).truthy())) {
      throw Refusal.invalid(
          "a revision has its own blueprint and inputs, so give no others with it");
    }
  }

  static Map<String, Parameter> declared() {
    Map<String, Parameter> declared = new LinkedHashMap<>();
    declared.put(BLUEPRINT, Parameter.of("string", Value.none()));
    declared.put(INPUTS, Parameter.of("dict", Value.Dict.EMPTY));
    declared.put(TO_REVISION, Parameter.of("integer", Value.none()));
    for (UpdateOption option : UpdateOption.values()) {
      declared.put(option.parameter(), WorkflowParameters.flag(false));
    }
    declared.put(MaxUnavailable.PARAMETER, WorkflowParameters.limit());
    declared.put(PREVIEW, WorkflowParameters.flag(false));
    declared.put(REINSTALL, Parameter.listOf("node_instance"));
    declared.put(WORKFLOW, Parameter.of("string", Value.none()));
    return declared;
  }

  /**
   * Reads the workflow's parameters.
   *
   * @throws Refusal if they ask for another workflow to do the update's work
   */
  static UpdateParameters of(WorkflowContext context) {
    WorkflowParameters given = WorkflowParameters.of(context);
    Optional<String> other = given.text(WORKFLOW).filter(id -> !id.equals(Update.NAME));
    if (other.isPresent()) {
      throw Refusal.unsupported(
          ("%s is not supported, so '%s' cannot do the update's work: update with skip_install,"
                  + " skip_reinstall and skip_drift_check, and then start it")
              .formatted(WORKFLOW, other.get()));
    }
    return new UpdateParameters(
        given.text(BLUEPRINT),
        Arguments.of(given.dict(INPUTS)),
        Stream.of(UpdateOption.values())
            .filter(option -> given.isOn(option.parameter()))
            .collect(Collectors.toSet()),
        List.copyOf(given.names(REINSTALL)),
        context.parameters().get(TO_REVISION).orElse(Value.none()) instanceof Value.Int number
            ? Optional.of(
                number
                    .value()
                    .min(BigInteger.valueOf(Long.MAX_VALUE))
                    .max(BigInteger.ZERO)
                    .longValue())
            : Optional.empty(),
        given.maxUnavailable());
  }

  /** The uploaded blueprint that the workflow's parameters name, if any. */
  public static Optional<String> blueprintIdIn(Value.Dict parameters) {
    return parameters.get(BLUEPRINT).filter(Value::truthy).map(Value::display);
  }

  /** The workflow's parameters for an update to that plan. */
  public Arguments toParameters(Plan plan) {
    Arguments parameters =
        Arguments.none()
            .with(BLUEPRINT, blueprintId.map(Value::of).orElse(Value.none()))
            .with(TO_REVISION, toRevision.map(Value::of).orElse(Value.none()))
            .with(INPUTS, hiddenMarked(inputs.typedBy(plan.inputs(), plan), plan))
            .with(REINSTALL, new Value.Items(reinstallList.stream().map(Value::of).toList()));
    for (UpdateOption option : UpdateOption.values()) {
      parameters = parameters.with(option.parameter(), Value.of(has(option)));
    }
    return maxUnavailable.isEmpty()
        ? parameters
        : parameters.with(MaxUnavailable.PARAMETER, Value.of(limit().toString()));
  }

  MaxUnavailable limit() {
    return maxUnavailable.orElse(MaxUnavailable.DEFAULT);
  }

  /** The options for the way back, which restores and looks for no other work. */
  UpdateParameters goingBack(List<String> reinstalled) {
    Set<UpdateOption> back = EnumSet.of(UpdateOption.SKIP_DRIFT_CHECK);
    back.addAll(switches);
    back.removeAll(Set.of(UpdateOption.SKIP_INSTALL, UpdateOption.SKIP_UNINSTALL));
    return new UpdateParameters(blueprintId, inputs, back, reinstalled, toRevision, maxUnavailable);
  }

  /** Among a workflow's parameters, nothing else says that an input is {@code hidden}. */
  private static Value.Dict hiddenMarked(Value.Dict inputs, Plan plan) {
    Map<String, Value> marked = new LinkedHashMap<>(inputs.entries());
    marked.replaceAll(
        (name, value) ->
            plan.inputs().getOrDefault(name, Parameter.ANY).hidden()
                    && Expression.parse(value) instanceof Expression.Literal
                ? Sensitives.mark(value)
                : value);
    return new Value.Dict(marked);
  }

  boolean has(UpdateOption option) {
    return switches.contains(option);
  }

  /** What a failed update has left may well fail to stop, and must not keep it from going back. */
  FailurePolicy onUninstallFailure(Direction direction) {
    if (has(UpdateOption.IGNORE_FAILURE)) {
      return FailurePolicy.of(Step.OnFailure.IGNORE);
    }
    return direction == Direction.BACK
        ? FailurePolicy.REPAIR
        : FailurePolicy.of(Step.OnFailure.RETRY);
  }

  /** The given inputs, over those of the stored ones that the plan still declares. */
  Value.Dict inputsFor(Plan plan, Topology stored) {
    Map<String, Value> kept = new LinkedHashMap<>(stored.inputs().entries());
    kept.keySet().retainAll(plan.inputs().keySet());
    // An optional input that nobody gave is stored as null, which must not hide a new default.
    kept.entrySet()
        .removeIf(
            input ->
                input.getValue() instanceof Value.Null
                    && defaultOf(stored.plan(), input.getKey()).isEmpty());
    return new Value.Dict(kept).withAll(inputs.typedBy(plan.inputs(), plan));
  }

  static Optional<Value> defaultOf(Plan plan, String input) {
    return Optional.ofNullable(plan.inputs().get(input))
        .flatMap(Parameter::defaultValue)
        .map(Expression::asWritten)
        .filter(value -> !(value instanceof Value.Null));
  }

  /** Throws a {@link Refusal} if an instance to reinstall does not exist. */
  void requireKnownInstances(Layout layout) {
    WorkflowParameters.requireAmong(
        REINSTALL, reinstallList, layout.instances().stream().map(NodeInstance::id).toList());
  }
}
