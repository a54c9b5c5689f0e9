package dev.orrery.dsl.tosca.plan;

import dev.orrery.dsl.api.plan.Group;
import dev.orrery.dsl.api.plan.Policy;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.tosca.template.EntityTemplate;
import dev.orrery.dsl.tosca.types.ToscaType;
import dev.orrery.dsl.yaml.Yaml;
import dev.orrery.dsl.yaml.YamlNodes;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Checks whom groups and policies name, and makes the plan's own of them. */
record GroupsAndPolicies(
    Yaml template,
    Map<String, EntityTemplate> nodes,
    Map<String, EntityTemplate> groups,
    FunctionTranslator functions,
    DiagnosticReport report) {
  Group group(EntityTemplate group) {
    functions.unchecked(group.type().properties(), FunctionScope.TOPOLOGY);
    boolean hasWork =
        group.type().interfaces().values().stream()
            .flatMap(each -> each.operations().values().stream())
            .anyMatch(each -> !each.implementation().isNull());
    if (hasWork) {
      report.warning(
          "idle-operation",
          group.span(),
          "the operations of the group '%s' will never run: only nodes and relationships have a lifecycle",
          group.name());
    }
    return new Group(
        checked(group, "members", "node template", template.get("node_templates").names()),
        Map.of());
  }

  Policy policy(EntityTemplate policy) {
    if (!policy.own().get("triggers").names().isEmpty()) {
      report.warning(
          "idle-policy",
          policy.span(),
          "the triggers of '%s' will not fire: Orrery watches no metrics or events",
          policy.name());
    }
    Set<String> known = new LinkedHashSet<>(template.get("node_templates").names());
    known.addAll(template.get("groups").names());
    return new Policy(
        policy.type().name(),
        checked(policy, "targets", "node template or group", known),
        functions.of(
            policy.type().properties(),
            FunctionScope.TOPOLOGY,
            "property",
            "the policy '" + policy.name() + "'"));
  }

  private List<String> checked(EntityTemplate owner, String key, String noun, Set<String> known) {
    for (Yaml item : owner.own().get(key).items()) {
      Optional<String> name = item.text();
      List<ToscaType> meant =
          name.stream()
              .flatMap(each -> Stream.of(nodes.get(each), groups.get(each)))
              .filter(Objects::nonNull)
              .map(EntityTemplate::type)
              .toList();
      if (name.isPresent() && !known.contains(name.get())) {
        report.unknown(noun, item, known);
      } else if (!meant.isEmpty() && meant.stream().noneMatch(owner.type()::admits)) {
        report.error(
            "wrong-target",
            item.span(),
            "the %s of '%s' must be of the type %s, and this is a %s",
            key,
            owner.name(),
            String.join(" or ", owner.type().admits()),
            meant.get(0).name());
      }
    }
    return YamlNodes.texts(owner.own().get(key));
  }
}
