package dev.orrery.engine.workflow.registry;

import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.InvalidInput;
import dev.orrery.api.Refusal;
import dev.orrery.api.WorkflowInfo;
import dev.orrery.dsl.api.EvaluationException;
import dev.orrery.dsl.api.Evaluator;
import dev.orrery.dsl.api.Parameters;
import dev.orrery.dsl.api.Scope;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.WorkflowDefinition;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.operation.PluginRegistry;
import dev.orrery.engine.plugin.InstalledPlugins;
import dev.orrery.engine.store.vault.ComposedSecrecy;
import dev.orrery.engine.workflow.WorkflowImplementation;
import dev.orrery.engine.workflow.WorkflowParameters;
import dev.orrery.engine.workflow.health.Heal;
import dev.orrery.engine.workflow.operate.EditInstance;
import dev.orrery.engine.workflow.update.Update;
import dev.orrery.spi.workflow.BlueprintVersion;
import dev.orrery.spi.workflow.Workflow;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The workflows that an engine can run, and what a blueprint's names for them mean. */
public final class WorkflowRegistry {
  private final Map<String, Workflow> byName = new TreeMap<>();
  private final Set<String> added = new HashSet<>();
  private final BiFunction<String, String, Optional<Workflow>> offered;

  /** The built-in workflows, and these. Of two with one name, the later counts. */
  public WorkflowRegistry(List<Workflow> others) {
    this(others, new PluginRegistry(List.of()));
  }

  /** The same, and those that blueprints map to these plugins. */
  public WorkflowRegistry(List<Workflow> others, PluginRegistry plugins) {
    Stream.concat(BuiltInWorkflows.all().stream(), others.stream())
        .forEach(workflow -> byName.put(workflow.name(), workflow));
    others.forEach(workflow -> added.add(workflow.name()));
    offered = plugins::workflow;
  }

  private WorkflowRegistry(
      WorkflowRegistry first, BiFunction<String, String, Optional<Workflow>> more) {
    byName.putAll(first.byName);
    added.addAll(first.added);
    offered =
        (plugin, task) -> first.offered.apply(plugin, task).or(() -> more.apply(plugin, task));
  }

  /** The same, and what this finds by plugin and task where no plugin offers a workflow. */
  public WorkflowRegistry orElse(BiFunction<String, String, Optional<Workflow>> more) {
    return new WorkflowRegistry(this, more);
  }

  public static Set<String> builtInNames() {
    return BuiltInWorkflows.all().stream().map(Workflow::name).collect(Collectors.toSet());
  }

  /**
   * A workflow, with its parameters checked and completed.
   *
   * @param blueprint what an update's blueprint id stands for, if that is settled
   */
  public record Resolved(
      WorkflowImplementation implementation,
      Value.Dict parameters,
      Optional<BlueprintVersion> blueprint) {
    public Resolved(WorkflowImplementation implementation, Value.Dict parameters) {
      this(implementation, parameters, Optional.empty());
    }

    public Resolved of(BlueprintVersion version) {
      return new Resolved(implementation, parameters, Optional.of(version));
    }
  }

  /**
   * What a request means for a plan.
   *
   * @throws Refusal if there is no such workflow, or the parameters are wrong
   */
  public Resolved resolve(
      Plan plan, Evaluator evaluator, ExecutionRequest request, Secrecy secrecy) {
    WorkflowImplementation implementation = find(request.workflowId(), plan);
    Map<String, Parameter> written = writtenIn(plan, request.workflowId());
    Map<String, Parameter> declared = declaredBy(implementation, written);
    Value.Dict given =
        request.parameters().typedBy(forReading(implementation, declared, plan), plan);
    Map<String, Expression> defaults = new LinkedHashMap<>();
    written.forEach(
        (name, parameter) -> parameter.defaultValue().ifPresent(it -> defaults.put(name, it)));
    defaults.keySet().retainAll(declared.keySet());
    defaults.keySet().removeAll(given.entries().keySet());
    defaults.values().removeIf(Expression.of(Value.none())::equals);

    if (request.allowCustomParameters()) {
      given.entries().keySet().forEach(name -> declared.putIfAbsent(name, Parameter.ANY));
    }
    Value.Dict all = evaluate(defaults, evaluator).withAll(given);
    return bound(implementation, declared, all, alsoHidingInputs(secrecy, plan));
  }

  /** The {@code inputs} of an update are read by their own types, so that 1.10 can stay text. */
  private static Map<String, Parameter> forReading(
      WorkflowImplementation implementation, Map<String, Parameter> declared, Plan plan) {
    if (!implementation.isBuiltIn(Update.NAME)) {
      return declared;
    }
    Map<String, Parameter> readable = new LinkedHashMap<>(declared);
    readable.put(
        "inputs",
        new Parameter(
            Optional.of("dict"),
            Optional.empty(),
            Optional.of(plan.inputs()),
            Optional.empty(),
            false,
            List.of(),
            Parameter.Presentation.PLAIN));
    return readable;
  }

  private static Map<String, Parameter> writtenIn(Plan plan, String workflowId) {
    WorkflowDefinition definition = plan.workflows().get(workflowId);
    if (definition == null) {
      return Map.of();
    }
    Map<String, Parameter> written = new LinkedHashMap<>(definition.parameters());
    if (BuiltInWorkflows.nameFor(definition.task()).equals(Optional.of(Heal.NAME))) {
      // Every version of the base types turns it on, but only a user may give up on a delete.
      written.computeIfPresent(
          WorkflowParameters.IGNORE_FAILURE,
          (name, flag) ->
              flag.defaultValue().equals(Optional.of(Expression.of(Value.of(true)))) ? null : flag);
    }
    return written;
  }

  /** The blueprint gives the defaults, and the workflow the types, which old base types lack. */
  private Map<String, Parameter> declaredBy(
      WorkflowImplementation implementation, Map<String, Parameter> written) {
    Map<String, Parameter> declared = new LinkedHashMap<>(get(implementation).parameters());
    if (implementation.plugin().isPresent()) {
      written.forEach(declared::putIfAbsent);
    }
    return declared;
  }

  /** Those that can run for a plan, but for the ones that the engine starts by itself. */
  public List<WorkflowInfo> offeredBy(Plan plan) {
    return namesIn(plan).stream()
        .filter(id -> !id.equals(EditInstance.NAME) && !id.equals(RefreshProxies.NAME))
        .map(id -> describe(id, plan))
        .toList();
  }

  private WorkflowInfo describe(String id, Plan plan) {
    Map<String, Parameter> written = writtenIn(plan, id);
    Map<String, Parameter> declared = declaredBy(find(id, plan), written);
    declared.replaceAll((name, own) -> asWritten(own, written.getOrDefault(name, own)));
    return new WorkflowInfo(id, declared);
  }

  private static Parameter asWritten(Parameter own, Parameter written) {
    var given = written.defaultValue().filter(value -> !value.equals(Expression.of(Value.none())));
    return new Parameter(
        own.type(),
        own.itemType(),
        own.fields(),
        given.or(own::defaultValue),
        own.required(),
        own.constraints(),
        written.presentation());
  }

  private static Resolved bound(
      WorkflowImplementation implementation,
      Map<String, Parameter> declared,
      Value.Dict given,
      Secrecy secrecy) {

    return new Resolved(
        implementation, InvalidInput.requireValid(Parameters.bind(declared, given, secrecy)));
  }

  /** A parameter may hold new values for inputs, as that of {@code update} does. */
  private static Secrecy alsoHidingInputs(Secrecy usual, Plan plan) {
    Predicate<String> isHidden = name -> plan.inputs().getOrDefault(name, Parameter.ANY).hidden();
    return new ComposedSecrecy(
        (name, hidden) -> usual.covers(name, hidden || isHidden.test(name)),
        usual::decrypt,
        usual::encrypt);
  }

  /** What a request means whatever a blueprint calls by that name. */
  public Resolved resolveRegistered(ExecutionRequest request, Secrecy secrecy) {
    var implementation = new WorkflowImplementation(Optional.empty(), request.workflowId());
    Map<String, Parameter> declared = get(implementation).parameters();
    return bound(implementation, declared, request.parameters().typedBy(declared), secrecy);
  }

  /** The same for a workflow that another calls, which may pass on parameters of its own too. */
  public Resolved resolveCalled(String name, Value.Dict parameters, Secrecy secrecy) {
    var implementation = new WorkflowImplementation(Optional.empty(), name);
    if (implementation.isBuiltIn(Update.NAME)) {
      throw Refusal.unsupported("an update cannot be a part of another workflow");
    }
    Map<String, Parameter> declared = get(implementation).parameters();
    Map<String, Value> given = new LinkedHashMap<>(parameters.entries());
    given.keySet().retainAll(declared.keySet());
    given.values().removeIf(Value.none()::equals);
    return bound(implementation, declared, new Value.Dict(given), secrecy);
  }

  private static Value.Dict evaluate(Map<String, Expression> defaults, Evaluator evaluator) {
    try {
      return evaluator.evaluate(defaults, Scope.deployment());
    } catch (EvaluationException e) {
      throw new Refusal(
          Refusal.Reason.INVALID, "a parameter's default has no value: " + e.getMessage(), e);
    }
  }

  private WorkflowImplementation find(String workflowId, Plan plan) {
    WorkflowDefinition definition = plan.workflows().get(workflowId);
    if (definition == null && !byName.containsKey(workflowId)) {
      throw new Refusal(
          Refusal.Code.UNKNOWN_WORKFLOW,
          "there is no workflow '%s' (there are: %s)".formatted(workflowId, choicesIn(plan)));
    }
    if (definition == null || added.contains(workflowId)) {
      return new WorkflowImplementation(Optional.empty(), workflowId);
    }
    Optional<WorkflowImplementation> mapped = mappedBy(definition);
    if (mapped.isEmpty()) {
      throw Refusal.unsupported(
          "the workflow '%s' is mapped to %s.%s, which cannot run here (these can: %s)"
              .formatted(workflowId, definition.plugin(), definition.task(), choicesIn(plan)));
    }
    return mapped.get();
  }

  private Optional<WorkflowImplementation> mappedBy(WorkflowDefinition definition) {
    WorkflowImplementation implementation = implementationOf(definition);
    return lookUp(implementation).map(found -> implementation);
  }

  /** What a blueprint's mapping stands for, whether or not an engine has it. */
  public static WorkflowImplementation implementationOf(WorkflowDefinition definition) {
    return BuiltInWorkflows.nameFor(definition.task())
        .map(name -> new WorkflowImplementation(Optional.empty(), name))
        .orElse(
            new WorkflowImplementation(
                Optional.of(InstalledPlugins.ownName(definition.plugin())), definition.task()));
  }

  private String choicesIn(Plan plan) {
    return String.join(", ", namesIn(plan));
  }

  private Set<String> namesIn(Plan plan) {
    Set<String> names = new TreeSet<>(byName.keySet());
    names.removeAll(plan.workflows().keySet());
    names.addAll(added);
    plan.workflows()
        .forEach((name, definition) -> mappedBy(definition).ifPresent(any -> names.add(name)));
    return names;
  }

  /** The workflow that an execution runs, unless this engine lacks it. */
  public Optional<Workflow> lookUp(WorkflowImplementation implementation) {
    String name = implementation.name();
    return implementation.plugin().isEmpty()
        ? Optional.ofNullable(byName.get(name))
        : offered.apply(implementation.plugin().get(), name);
  }

  /**
   * The workflow that an execution runs.
   *
   * @throws Refusal if this engine lacks it
   */
  public Workflow get(WorkflowImplementation implementation) {
    String missing = "this engine has no workflow '" + implementation.name() + "'";
    return lookUp(implementation)
        .orElseThrow(() -> new Refusal(Refusal.Code.UNKNOWN_WORKFLOW, missing));
  }
}
