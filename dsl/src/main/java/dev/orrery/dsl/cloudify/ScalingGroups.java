package dev.orrery.dsl.cloudify;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.ScalingGroup;
import dev.orrery.dsl.grammar.DefinitionOrder;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.yaml.Yaml;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Checks how scaling groups nest, and drops the members that scale with their container anyway. */
final class ScalingGroups {
  private final Yaml written;
  private final Map<String, Node> nodes;
  private final DiagnosticReport report;
  private final Map<String, String> groupOf = new LinkedHashMap<>();

  private ScalingGroups(Yaml written, Map<String, Node> nodes, DiagnosticReport report) {
    this.written = written;
    this.nodes = nodes;
    this.report = report;
  }

  static Map<String, ScalingGroup> resolve(
      Yaml written,
      Map<String, ScalingGroup> groups,
      Map<String, Node> nodes,
      DiagnosticReport report) {
    ScalingGroups pass = new ScalingGroups(written, nodes, report);
    if (!pass.nestsAsATree(groups)) {
      return groups;
    }
    pass.checkContainers();
    Set<String> implied = pass.impliedMembers();
    Map<String, ScalingGroup> pruned = new LinkedHashMap<>(groups);
    pruned.replaceAll(
        (name, group) ->
            new ScalingGroup(
                group.members().stream().filter(each -> !implied.contains(each)).toList(),
                group.scaling()));
    return pruned;
  }

  private boolean nestsAsATree(Map<String, ScalingGroup> groups) {
    DiagnosticReport found = new DiagnosticReport();
    DefinitionOrder.of(
        written,
        group -> groups.containsKey(group.name()) ? group.get("members").items() : List.of(),
        circle -> DefinitionOrder.cycle("scaling groups hold each other", circle).withCode(200),
        found);
    groups.forEach(
        (name, group) -> {
          for (String member : group.members()) {
            String other = groupOf.putIfAbsent(member, name);
            if (other != null) {
              String message =
                  "'%s' is already a member of the scaling group '%s'".formatted(member, other);
              found.add(
                  Diagnostic.error("second-scaling-group", spanOf(name, member), message)
                      .withCode(201)
                      .withHint("to put it in both, make one group a member of the other"));
            }
          }
        });
    found.diagnostics().all().forEach(report::add);
    return !found.failed();
  }

  /** The nodes of an outermost group lie in one tree of containers, or bring their trees' roots. */
  private void checkContainers() {
    Map<String, Map<String, String>> rootsByGroup = new LinkedHashMap<>();
    for (String member : groupOf.keySet()) {
      if (nodes.containsKey(member)) {
        rootsByGroup
            .computeIfAbsent(last(groupsAround(member), member), group -> new LinkedHashMap<>())
            .put(member, last(containersOf(member), member));
      }
    }
    rootsByGroup.forEach(
        (group, roots) -> {
          if (roots.values().stream().distinct().count() > 1) {
            roots.entrySet().stream()
                .filter(each -> !roots.containsKey(each.getValue()))
                .findFirst()
                .ifPresent(stray -> reportScattered(group, stray.getKey(), stray.getValue()));
          }
        });
  }

  private void reportScattered(String group, String stray, String root) {
    String message =
        "'%s' lies in '%s', and other members of the scaling group '%s' do not"
            .formatted(stray, root, group);
    Span span = spanOf(groupOf.getOrDefault(stray, group), stray);
    report.add(
        Diagnostic.error("scattered-group", span, message)
            .withCode(202)
            .withHint("make '" + root + "' a member too"));
  }

  /**
   * Where a node and a container of it share a group: the node, or its own subgroup of that one.
   */
  private Set<String> impliedMembers() {
    Set<String> implied = new HashSet<>();
    for (String member : groupOf.keySet()) {
      for (String container : containersOf(member)) {
        List<String> shared = groupsAround(container);
        String below = member;
        for (String group : groupsAround(member)) {
          if (shared.contains(group)) {
            implied.add(below);
            break;
          }
          below = group;
        }
      }
    }
    return implied;
  }

  private List<String> groupsAround(String member) {
    return chain(member, name -> Optional.ofNullable(groupOf.get(name)));
  }

  private List<String> containersOf(String member) {
    return chain(member, name -> Optional.ofNullable(nodes.get(name)).flatMap(Node::containerId));
  }

  /**
   * Innermost first. It ends at a repeat, since containers in a circle are another pass's error.
   */
  private static List<String> chain(String start, Function<String, Optional<String>> outer) {
    Set<String> chain = new LinkedHashSet<>();
    Optional<String> next = outer.apply(start);
    while (next.isPresent() && chain.add(next.get())) {
      next = outer.apply(next.get());
    }
    return List.copyOf(chain);
  }

  private static String last(List<String> chain, String ifEmpty) {
    return chain.isEmpty() ? ifEmpty : chain.get(chain.size() - 1);
  }

  private Span spanOf(String group, String member) {
    Yaml members = written.get(group).get("members");
    return members.items().stream()
        .filter(each -> each.isText(member))
        .findFirst()
        .orElse(members)
        .span();
  }
}
