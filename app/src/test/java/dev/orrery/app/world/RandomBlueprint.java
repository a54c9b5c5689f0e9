package dev.orrery.app.world;

import dev.orrery.dsl.api.bundle.Bundle;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;

/** A few nodes that each make one resource, and perhaps a child and a proxy. */
final class RandomBlueprint {
  private static final String HEADER =
      """
      tosca_definitions_version: cloudify_dsl_1_5
      imports: [cloudify/types/types.yaml]
      plugins:
        world: {executor: central_deployment_agent, install: false}
      """;

  static final String PRODUCER =
      """
      inputs: {colour: {}}
      node_templates: {service: {type: cloudify.nodes.Root}}
      capabilities: {colour: {value: {get_input: colour}}}
      """;

  private static final String INPUTS =
      """
      inputs:
        a: {default: a0}
        b: {default: b0}
        site: {default: blue}
      node_templates:
      """;

  private static final String COMPONENT =
      """
        component:
          type: cloudify.nodes.Component
          properties:
            resource_config:
              blueprint: {id: child, external_resource: true}
              deployment: {id: {concat: [child-, {get_input: site}]}, inputs: {a: {get_input: a}}}
      """;

  private static final String PROXY =
      """
        proxy:
          type: cloudify.nodes.SharedResource
          properties: {resource_config: {deployment: {id: {get_input: site}}}}
      """;

  private final Random random;
  private final List<String> nodes = new ArrayList<>();
  private final String neighbours;
  private final String child;

  RandomBlueprint(Random random) {
    this.random = random;
    for (int count = 2 + random.nextInt(3); nodes.size() < count; ) {
      int index = nodes.size();
      nodes.add(node("n" + index, random.nextBoolean() ? "a" : "b") + relationships(index));
    }
    neighbours = (random.nextInt(3) == 0 ? COMPONENT : "") + (random.nextInt(4) == 0 ? PROXY : "");
    child =
        "inputs: {a: {constraints: [{valid_values: [a0, a1, a2]}]}}\nnode_templates:\n"
            + node("inner", "a");
  }

  String whole() {
    return INPUTS + String.join("", nodes) + neighbours;
  }

  String withoutLastNode() {
    return INPUTS + String.join("", nodes.subList(0, nodes.size() - 1)) + neighbours;
  }

  String child() {
    return child;
  }

  boolean hasChild() {
    return neighbours.contains(COMPONENT);
  }

  boolean hasProxy() {
    return neighbours.contains(PROXY);
  }

  private String node(String id, String input) {
    List<String> lifecycle = new ArrayList<>(List.of("create", "delete"));
    for (String name : List.of("configure", "start", "stop", "update", "check_drift", "heal")) {
      if (random.nextBoolean()) {
        lifecycle.add(name);
      }
    }
    String mapping = "%s: {implementation: world.%<s, inputs: {name: {get_input: " + input + "}}}";
    return """
          %s:
            type: cloudify.nodes.Root
            capabilities: {scalable: {properties: {default_instances: %d}}}
            interfaces:
              cloudify.interfaces.lifecycle: {%s}
              cloudify.interfaces.validation: {%s}
        """
        .formatted(
            id,
            random.nextInt(4) == 0 ? 2 + random.nextInt(2) : 1,
            String.join(", ", lifecycle.stream().map(mapping::formatted).toList()),
            random.nextBoolean() ? mapping.formatted("check_status") : "");
  }

  private String relationships(int index) {
    if (index == 0 || random.nextInt(4) == 0) {
      return "";
    }
    return "    relationships: [{type: cloudify.relationships.%s, target: n%d}]\n"
        .formatted(random.nextBoolean() ? "contained_in" : "depends_on", random.nextInt(index));
  }

  static Bundle write(Path file, String body) {
    try {
      return new Bundle(Files.writeString(file, HEADER + body), new TreeMap<>());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
