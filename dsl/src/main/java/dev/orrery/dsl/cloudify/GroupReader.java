package dev.orrery.dsl.cloudify;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Group;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.yaml.Yaml;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads groups, and joins their monitoring policies and triggers with their types. */
record GroupReader(
    Map<String, Map<String, Parameter>> policyTypes,
    Map<String, Map<String, Parameter>> triggerTypes,
    ExpressionReader expressions,
    DiagnosticReport report) {
  static Map<String, Group> resolve(
      Yaml blueprint,
      ParameterDeclarations declarations,
      ExpressionReader expressions,
      DiagnosticReport report) {
    GroupReader pass =
        new GroupReader(
            types(blueprint.get("policy_types"), "properties", declarations),
            types(blueprint.get("policy_triggers"), "parameters", declarations),
            expressions,
            report);
    Set<String> nodes = blueprint.get("node_templates").names();
    Set<String> candidates = new LinkedHashSet<>(nodes);
    candidates.addAll(blueprint.get("groups").names());
    return blueprint.get("groups").readEach(group -> pass.group(group, nodes, candidates));
  }

  private static Map<String, Map<String, Parameter>> types(
      Yaml section, String key, ParameterDeclarations declarations) {
    return section.readEach(type -> declarations.properties(type.get(key), Map.of()));
  }

  private Group group(Yaml.Entry group, Set<String> nodes, Set<String> candidates) {
    if (nodes.contains(group.name())) {
      String message = "a node template is already named '" + group.name() + "'";
      report.add(
          Diagnostic.error("repeated-name", group.span(), message)
              .withCode(211)
              .withHint("give the group another name"));
    }
    Yaml members = group.get("members");
    if (!members.isNull() && members.items().isEmpty()) {
      String message = "the group '" + group.name() + "' needs at least one member";
      report.add(Diagnostic.error("empty-group", members.span(), message).withCode(1));
    }
    Set<String> known = new LinkedHashSet<>();
    for (Yaml member : members.items()) {
      UnknownNameError.check(member, "node or group", 40, candidates, report).ifPresent(known::add);
    }
    return new Group(List.copyOf(known), group.get("policies").readEach(this::policy));
  }

  private Group.MonitoringPolicy policy(Yaml.Entry policy) {
    return new Group.MonitoringPolicy(
        policy.get("type").text().orElse(""),
        values(policy, "policy", "properties", 41, policyTypes),
        policy.get("triggers").readEach(this::trigger));
  }

  private Group.Trigger trigger(Yaml.Entry trigger) {
    String type = trigger.get("type").text().orElse("");
    return new Group.Trigger(type, values(trigger, "trigger", "parameters", 42, triggerTypes));
  }

  private Map<String, Expression> values(
      Yaml.Entry typed,
      String noun,
      String key,
      int code,
      Map<String, Map<String, Parameter>> types) {
    String owner = "the " + noun + " '" + typed.name() + "'";
    return UnknownNameError.check(typed.get("type"), noun + " type", code, types.keySet(), report)
        .map(types::get)
        .map(declared -> expressions.complete(owner, typed.span(), typed.get(key), declared))
        .orElse(Map.of());
  }
}
