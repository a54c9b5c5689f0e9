package dev.orrery.app.composition;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.testkit.Script;
import dev.orrery.testkit.SimulatedRun;
import dev.orrery.testkit.Simulation;
import dev.orrery.testkit.Simulator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.TreeMap;

/**
 * Small blueprints that use each other. Their own operations belong to no plugin, so they only
 * simulate.
 */
final class LinkedBlueprints {
  static final Simulator SIMULATOR = new Simulator();

  static final String DATABASE =
      """
      inputs:
        size: {default: 1}
        word: {default: plain}
      node_templates:
        db:
          type: cloudify.nodes.Root
          interfaces:
            cloudify.interfaces.lifecycle: {create: own.op, start: own.op, stop: own.op, pull: own.op}
      outputs:
        port: {value: {get_attribute: [db, port]}}
        size: {value: {get_input: size}}
      capabilities:
        port: {value: {get_attribute: [db, port]}}
        size: {value: {get_input: size}}
      """;

  static final String WEB =
      """
      inputs:
        db: {default: simulated}
      node_templates:
        proxy:
          type: cloudify.nodes.DeploymentProxy
          properties: {inherit_outputs: [port, absent], inherit_inputs: true, on_change: restart}
          interfaces:
            cloudify.interfaces.lifecycle:
              create: {inputs: {deployment_id: {get_input: db}}}
              start: {inputs: {deployment_id: {get_input: db}}}
        web:
          type: cloudify.nodes.Root
          interfaces:
            cloudify.interfaces.lifecycle: {start: own.op}
          relationships: [{type: cloudify.relationships.connected_to_proxy, target: proxy}]
      """;

  private final Path folder;
  private int made;

  LinkedBlueprints(Path folder) {
    this.folder = folder;
  }

  /** With the base types and the first proxy plugin. */
  Bundle of(String body) {
    return importing("plugin:cloudify-proxy-plugin", body);
  }

  Bundle importing(String plugin, String body) {
    String head =
        """
        tosca_definitions_version: cloudify_dsl_1_3
        imports: [cloudify/types/types.yaml, "%s"]
        plugins:
          own: {executor: central_deployment_agent, install: false}
        """;
    try {
      Path own = Files.createDirectory(folder.resolve("part-" + ++made));
      return new Bundle(
          Files.writeString(own.resolve("blueprint.yaml"), head.formatted(plugin) + body),
          new TreeMap<>());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The database starts on one port, and moves to another when it is pulled. */
  static Simulation simulating(Bundle blueprint) {
    return Simulation.of(blueprint)
        .using(SIMULATOR)
        .checkingReplay()
        .retries(3, Duration.ofSeconds(1))
        .on("db", "start", listeningOn(5432))
        .on("db", "pull", listeningOn(6543));
  }

  private static Script listeningOn(int port) {
    return Script.doing(
        call -> {
          call.subject().runner().runtimeProperties().set(ValuePath.of("port"), Value.of(port));
          return Outcome.done();
        });
  }

  static String propertiesOf(SimulatedRun run, String deploymentId, String nodeId) {
    return run.instancesOf(deploymentId).stream()
        .filter(each -> each.nodeId().equals(nodeId))
        .findFirst()
        .orElseThrow()
        .runtimeProperties()
        .display()
        .replace('"', '\'');
  }

  static List<String> workflowsOf(SimulatedRun run, String deploymentId) {
    return run.executionsOf(deploymentId).stream().map(ExecutionInfo::workflowId).toList();
  }
}
