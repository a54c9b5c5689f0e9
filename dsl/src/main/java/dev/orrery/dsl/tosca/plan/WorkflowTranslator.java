package dev.orrery.dsl.tosca.plan;

import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.plan.WorkflowDefinition;
import dev.orrery.dsl.api.tosca.ToscaWorkflow;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.grammar.DefinitionOrder;
import dev.orrery.dsl.json.ToscaWorkflowCodec;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.tosca.template.EntityTemplate;
import dev.orrery.dsl.tosca.types.FieldDefinition;
import dev.orrery.dsl.yaml.Yaml;
import dev.orrery.dsl.yaml.YamlNodes;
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
    EntityResolver entities,
    InputParameters parameters,
    StepActivities activities,
    StepConditions conditions,
    DiagnosticReport report) {
  Map<String, WorkflowDefinition> all(Collection<EntityTemplate> policies, PluginPolicies plugins) {
    Map<String, WorkflowDefinition> all = new LinkedHashMap<>();
    Yaml section = template.get("workflows");
    DefinitionOrder.of(
        section, WorkflowTranslator::inlinedBy, "workflows inline each other", report);
    for (Yaml.Entry workflow : section.entries()) {
      Map<String, Parameter> inputs = parameters.of(workflow.get("inputs"), any -> List.of());
      Value.Dict body = ToscaWorkflowCodec.write(body(workflow));
      all.put(workflow.name(), definition(PluginPolicies.OWN, "workflow", inputs, body));
    }
    policies.stream()
        .filter(policy -> policy.type().is("aria.Workflow"))
        .forEach(policy -> all.put(policy.name(), custom(policy, plugins)));
    addPair(all, "deploy", "install");
    addPair(all, "undeploy", "uninstall");
    return all;
  }

  /** Either name stands for the other, and for the built-in workflow if neither is defined. */
  private static void addPair(Map<String, WorkflowDefinition> all, String tosca, String own) {
    WorkflowDefinition builtIn =
        definition(
            "default_workflows", "cloudify.plugins.workflows." + own, Map.of(), Value.Dict.EMPTY);
    all.putIfAbsent(tosca, all.getOrDefault(own, builtIn));
    all.putIfAbsent(own, all.getOrDefault(tosca, builtIn));
  }

  private static List<Yaml> inlinedBy(Yaml.Entry workflow) {
    return workflow.get("steps").entries().stream()
        .flatMap(step -> step.get("activities").items().stream())
        .map(each -> each.get("inline").get("workflow"))
        .toList();
  }

  /** Its other properties are its parameters. */
  private WorkflowDefinition custom(EntityTemplate policy, PluginPolicies plugins) {
    Map<String, FieldDefinition> fields = policy.type().properties();
    Map<String, Expression> values =
        activities.functions().unchecked(fields, FunctionScope.TOPOLOGY);
    String function =
        Optional.ofNullable(values.get("implementation"))
            .map(each -> each.asWritten().display())
            .orElse("");
    Map<String, Parameter> declared = new LinkedHashMap<>();
    fields.forEach((name, field) -> declared.put(name, parameters.optional(field)));
    declared.remove("implementation");
    PluginPolicies.Task dotted =
        new PluginPolicies.Task(
            function.replaceFirst("\\..*", ""), function.replaceFirst("^[^.]*\\.", ""));
    PluginPolicies.Task task = plugins.taskOf(function, false).orElse(dotted);
    return definition(task.plugin(), task.name(), declared, Value.Dict.EMPTY);
  }

  private static WorkflowDefinition definition(
      String plugin, String task, Map<String, Parameter> parameters, Value.Dict body) {
    return new WorkflowDefinition(plugin, task, parameters, false, Value.Dict.EMPTY, body);
  }

  private ToscaWorkflow body(Yaml.Entry workflow) {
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
        .forEach(name -> report.unknown("step", name, steps.names()));
    // Each step then stands after all that name it.
    List<Yaml.Entry> ordered =
        new ArrayList<>(DefinitionOrder.of(steps, followers, "steps follow each other", report));
    Collections.reverse(ordered);
    List<ToscaWorkflow.Targets> preconditions =
        workflow.get("preconditions").items().stream()
            .map(each -> withConditions(targets(each, inputs), each.get("condition")))
            .toList();
    return new ToscaWorkflow(
        workflow.name(), preconditions, ordered.stream().map(step -> step(step, inputs)).toList());
  }

  private ToscaWorkflow.Step step(Yaml.Entry step, Set<String> inputs) {
    List<FunctionScope> targets = targets(step.value(), inputs);
    return new ToscaWorkflow.Step(
        step.name(),
        withConditions(targets, step.get("filter")),
        step.get("activities").items().stream()
            .flatMap(each -> activities.of(each, step.value(), targets, inputs).stream())
            .toList(),
        step.get("on_success").given().map(YamlNodes::texts),
        step.get("on_failure").given().map(YamlNodes::texts));
  }

  private ToscaWorkflow.Targets withConditions(List<FunctionScope> targets, Yaml clauses) {
    Map<String, Optional<ToscaWorkflow.Condition>> byNode = new LinkedHashMap<>();
    for (FunctionScope scope : targets) {
      FunctionScope among =
          scope.relationship().map(match -> scope.along(match, false)).orElse(scope);
      byNode.putIfAbsent(
          scope.node().orElseThrow().name(),
          clauses.items().isEmpty()
              ? Optional.empty()
              : Optional.of(conditions.of(clauses, among)));
    }
    return new ToscaWorkflow.Targets(byNode);
  }

  /** A node, a group's members, or their relationships of one requirement. */
  private List<FunctionScope> targets(Yaml owner, Set<String> inputs) {
    Yaml target = owner.get("target");
    Optional<String> name = target.text();
    Set<String> known = new LinkedHashSet<>(entities.nodeNames());
    known.addAll(template.get("groups").names());
    if (name.filter(each -> !known.contains(each)).isPresent()) {
      report.unknown("node template or group", target, known);
    }
    List<String> names =
        name.filter(each -> !entities.nodeNames().contains(each))
            .map(groups::get)
            .map(group -> YamlNodes.texts(group.own().get("members")))
            .orElse(name.stream().toList());
    List<FunctionScope> nodes =
        names.stream()
            .flatMap(each -> Stream.ofNullable(entities.nodes().get(each)))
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
      report.lacks(
          "the node '" + node.name() + "'",
          "requirement",
          requirement,
          node.type().requirements().keySet());
    }
    return entities.matcher().of(node.name()).stream()
        .filter(match -> match.requirement().equals(name))
        .map(match -> scope.along(match, true));
  }
}
