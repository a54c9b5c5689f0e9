package dev.orrery.dsl.tosca.plan;

import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.plan.WorkflowDefinition;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.grammar.DefinitionOrder;
import dev.orrery.dsl.tosca.syntax.YamlNodes;
import dev.orrery.dsl.tosca.template.EntityTemplate;
import dev.orrery.dsl.yaml.Yaml;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The plan's workflows. An imperative one carries its steps, which Orrery's plugin schedules. */
record WorkflowTranslator(
    Yaml template,
    Map<String, EntityTemplate> groups,
    InputParameters parameters,
    StepActivities activities,
    StepConditions conditions) {
  private static final Map<String, String> REPLACED =
      Map.of("deploy", "install", "undeploy", "uninstall");

  private EntityResolver entities() {
    return activities.entities();
  }

  Map<String, WorkflowDefinition> all(Collection<EntityTemplate> policies, PluginPolicies plugins) {
    Map<String, WorkflowDefinition> all = new LinkedHashMap<>();
    Yaml section = template.get("workflows");
    DefinitionOrder.of(
        section,
        WorkflowTranslator::inlinedBy,
        circle -> DefinitionOrder.cycle("workflows inline each other", circle),
        entities().report());
    for (Yaml.Entry workflow : section.entries()) {
      all.put(
          workflow.name(),
          new WorkflowDefinition(
              PluginPolicies.OWN,
              "workflow",
              parameters.of(workflow.get("inputs"), any -> List.of()),
              false,
              Value.Dict.EMPTY,
              body(workflow)));
    }
    policies.stream()
        .filter(policy -> policy.type().is("aria.Workflow"))
        .forEach(policy -> all.put(policy.name(), custom(policy, plugins)));
    REPLACED.entrySet().stream()
        .sorted(Map.Entry.comparingByKey())
        .forEach(
            names -> {
              WorkflowDefinition builtIn =
                  definition(
                      "default_workflows",
                      "cloudify.plugins.workflows." + names.getValue(),
                      Map.of());
              all.putIfAbsent(
                  names.getValue(),
                  all.computeIfAbsent(
                      names.getKey(), any -> all.getOrDefault(names.getValue(), builtIn)));
            });
    return all;
  }

  private static List<Yaml> inlinedBy(Yaml.Entry workflow) {
    return workflow.get("steps").entries().stream()
        .flatMap(step -> step.get("activities").items().stream())
        .map(each -> each.get("inline").get("workflow"))
        .toList();
  }

  /** Its other properties are its parameters. */
  private WorkflowDefinition custom(EntityTemplate policy, PluginPolicies plugins) {
    Map<String, Expression> values =
        activities.functions().unchecked(policy.type().properties(), FunctionScope.TOPOLOGY);
    String function =
        Optional.ofNullable(values.get("implementation"))
            .map(each -> each.asWritten().display())
            .orElse("");
    Map<String, Parameter> declared = new LinkedHashMap<>();
    policy
        .type()
        .properties()
        .forEach((name, field) -> declared.put(name, parameters.optional(field)));
    declared.remove("implementation");
    PluginPolicies.Task task =
        plugins
            .taskOf(function, false)
            .orElse(
                new PluginPolicies.Task(
                    function.replaceFirst("\\..*", ""), function.replaceFirst("^[^.]*\\.", "")));
    return definition(task.plugin(), task.name(), declared);
  }

  private static WorkflowDefinition definition(
      String plugin, String task, Map<String, Parameter> parameters) {
    return new WorkflowDefinition(
        plugin, task, parameters, false, Value.Dict.EMPTY, Value.Dict.EMPTY);
  }

  private Value.Dict body(Yaml.Entry workflow) {
    Yaml steps = workflow.get("steps");
    Set<String> inputs = workflow.get("inputs").names();
    Function<Yaml.Entry, List<Yaml>> followers =
        step ->
            Stream.of("on_success", "on_failure")
                .flatMap(key -> step.get(key).items().stream())
                .toList();
    steps.entries().stream()
        .flatMap(step -> followers.apply(step).stream())
        .filter(name -> name.text().filter(text -> !steps.names().contains(text)).isPresent())
        .forEach(name -> entities().report().unknown("step", name, steps.names()));
    // Each step then stands after all that name it.
    List<Yaml.Entry> ordered =
        new ArrayList<>(
            DefinitionOrder.of(
                steps,
                followers,
                circle -> DefinitionOrder.cycle("steps follow each other", circle),
                entities().report()));
    Collections.reverse(ordered);
    Stream<Value> preconditions =
        workflow.get("preconditions").items().stream()
            .map(each -> aimed(each, "condition", targets(each, inputs)));
    return Value.Dict.EMPTY
        .with("name", Value.of(workflow.name()))
        .with("preconditions", new Value.Items(preconditions.toList()))
        .with("steps", new Value.Items(ordered.stream().map(step -> step(step, inputs)).toList()));
  }

  private Value step(Yaml.Entry step, Set<String> inputs) {
    List<FunctionScope> targets = targets(step.value(), inputs);
    return aimed(step.value(), "filter", targets)
        .with("name", Value.of(step.name()))
        .with(
            "activities",
            new Value.Items(
                step.get("activities").items().stream()
                    .map(each -> activities.of(each, step.value(), targets, inputs))
                    .toList()))
        .with("on_success", step.get("on_success").toValue())
        .with("on_failure", step.get("on_failure").toValue());
  }

  /** Its {@code targets}: each node's condition, or null if there is none. */
  private Value.Dict aimed(Yaml owner, String key, List<FunctionScope> targets) {
    Map<String, Value> byNode = new LinkedHashMap<>();
    for (FunctionScope scope : targets) {
      FunctionScope among =
          scope.relationship().map(match -> scope.along(match, false)).orElse(scope);
      byNode.putIfAbsent(
          scope.node().orElseThrow().name(),
          owner.get(key).items().isEmpty() ? Value.none() : conditions.of(owner.get(key), among));
    }
    return Value.Dict.EMPTY.with("targets", new Value.Dict(byNode));
  }

  /** A node, a group's members, or their relationships of one requirement. */
  private List<FunctionScope> targets(Yaml owner, Set<String> inputs) {
    Yaml target = owner.get("target");
    Optional<String> name = target.text();
    Set<String> known = new LinkedHashSet<>(entities().nodeNames());
    known.addAll(template.get("groups").names());
    if (name.filter(each -> !known.contains(each)).isPresent()) {
      entities().report().unknown("node template or group", target, known);
    }
    List<String> names =
        name.filter(each -> !entities().nodeNames().contains(each))
            .map(groups::get)
            .map(group -> YamlNodes.texts(group.own().get("members")))
            .orElse(name.stream().toList());
    List<FunctionScope> nodes =
        names.stream()
            .flatMap(each -> Stream.ofNullable(entities().nodes().get(each)))
            .map(node -> FunctionScope.in(node).withParameters(inputs))
            .toList();
    Yaml requirement = owner.get("target_relationship");
    return requirement.isNull()
        ? nodes
        : nodes.stream().flatMap(scope -> relationships(scope, requirement)).toList();
  }

  private Stream<FunctionScope> relationships(FunctionScope scope, Yaml requirement) {
    EntityTemplate node = scope.node().orElseThrow();
    String name = requirement.display();
    if (!node.type().requirements().containsKey(name)) {
      entities()
          .report()
          .lacks(
              "the node '" + node.name() + "'",
              "requirement",
              requirement,
              node.type().requirements().keySet());
    }
    return entities().matching().of(node.name()).stream()
        .filter(match -> match.requirement().equals(name))
        .map(match -> scope.along(match, true));
  }
}
