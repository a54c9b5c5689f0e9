package dev.orrery.dsl.api.plan;

import dev.orrery.dsl.api.value.Value;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A compiled blueprint.
 *
 * @param version the language version, as the main file states it
 * @param plugins each declared plugin's fields; {@link DeclaredPlugin} reads them
 * @param obstacles why it cannot be deployed, though it is valid
 * @param origins where its parts were written; no part of its meaning
 */
public record Plan(
    String version,
    Optional<String> description,
    Value.Dict metadata,
    Map<String, Parameter> inputs,
    Map<String, Node> nodes,
    Map<String, Output> outputs,
    Map<String, Output> capabilities,
    Map<String, WorkflowDefinition> workflows,
    Map<String, Value.Dict> plugins,
    Map<String, Group> groups,
    Map<String, Policy> policies,
    Map<String, ScalingGroup> scalingGroups,
    Settings settings,
    List<Obstacle> obstacles,
    Origins origins) {
  public Plan {
    obstacles = List.copyOf(obstacles);
    inputs = OrderedCopies.copyOf(inputs);
    nodes = OrderedCopies.copyOf(nodes);
    outputs = OrderedCopies.copyOf(outputs);
    capabilities = OrderedCopies.copyOf(capabilities);
    workflows = OrderedCopies.copyOf(workflows);
    plugins = OrderedCopies.copyOf(plugins);
    groups = OrderedCopies.copyOf(groups);
    policies = OrderedCopies.copyOf(policies);
    scalingGroups = OrderedCopies.copyOf(scalingGroups);
  }

  /** Whether it was written in TOSCA, so that its inputs are YAML 1.2. */
  public boolean isTosca() {
    return version.contains("tosca");
  }

  /** The counts of the node or the scaling group with this name, if there is one. */
  public Optional<Scaling> scalingOf(String name) {
    return Optional.ofNullable(nodes.get(name))
        .map(Node::scaling)
        .or(() -> Optional.ofNullable(scalingGroups.get(name)).map(ScalingGroup::scaling));
  }
}
