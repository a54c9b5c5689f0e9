package dev.orrery.dsl.cloudify;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.api.plan.Executor;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.Operation;
import dev.orrery.dsl.api.plan.Relationship;
import dev.orrery.dsl.grammar.DefinitionOrder;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.yaml.Yaml;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Checks that relationships form no cycle, and gives each node its host. */
final class HostResolver {
  private static final String COMPUTE = "cloudify.nodes.Compute";

  private HostResolver() {}

  static Map<String, Node> assign(
      Yaml templates, NodeTemplates.Result drafts, DiagnosticReport report) {
    Map<String, Node> nodes = new LinkedHashMap<>(drafts.nodes());
    Set<String> uncertain = new HashSet<>(drafts.incomplete());
    for (Yaml.Entry template :
        DefinitionOrder.of(
            templates,
            HostResolver::targets,
            circle ->
                DefinitionOrder.cycle("nodes depend on each other", circle)
                    .withHint("remove one of these relationships"),
            report)) {
      Node node = Objects.requireNonNull(nodes.get(template.name()));
      Optional<String> host =
          node.typeHierarchy().contains(COMPUTE)
              ? Optional.of(node.id())
              : node.containerId().map(nodes::get).flatMap(Node::hostId);
      node.containerId()
          .filter(uncertain::contains)
          .ifPresent(container -> uncertain.add(node.id()));
      nodes.put(
          node.id(),
          new Node(
              node.id(),
              node.type(),
              node.typeHierarchy(),
              host,
              node.properties(),
              node.operations(),
              node.relationships(),
              node.scaling()));
    }
    Predicate<String> hasNoHost =
        id -> !uncertain.contains(id) && Objects.requireNonNull(nodes.get(id)).hostId().isEmpty();
    for (Node node : nodes.values()) {
      Span heading = Objects.requireNonNull(templates.byName().get(node.id())).span();
      check(node.id(), node.operations(), hasNoHost, heading, report);
      for (Relationship relationship : node.relationships()) {
        check(node.id(), relationship.sourceOperations(), hasNoHost, heading, report);
        check(relationship.targetId(), relationship.targetOperations(), hasNoHost, heading, report);
      }
    }
    return nodes;
  }

  private static List<Yaml> targets(Yaml.Entry template) {
    return template.get("relationships").items().stream()
        .map(each -> each.get("target"))
        .filter(target -> !target.isText(template.name()))
        .toList();
  }

  private static void check(
      String runsOn,
      Map<String, Operation> operations,
      Predicate<String> hasNoHost,
      Span heading,
      DiagnosticReport report) {
    for (Map.Entry<String, Operation> each : operations.entrySet()) {
      if (each.getValue().executor() == Executor.HOST_AGENT && hasNoHost.test(runsOn)) {
        String message =
            "the operation '%s' runs on a host_agent, and node '%s' has no host"
                .formatted(each.getKey(), runsOn);
        String hint =
            "contain the node in a %s, or set 'executor: %s'"
                .formatted(COMPUTE, Executor.CENTRAL.written());
        report.add(Diagnostic.error("no-host", heading, message).withCode(24).withHint(hint));
        return;
      }
    }
  }
}
