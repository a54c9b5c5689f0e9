package dev.orrery.app.plugins.workflow;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A blueprint with two web servers, whose workflow {@code flow} is a script. */
final class FlowBlueprint {
  private static final String PRELUDE =
      """
      import datetime, os, random, subprocess, time, uuid
      from cloudify.manager import get_rest_client
      from cloudify.workflows import ctx, parameters
      web = list(ctx.get_node("web").instances)
      def op(name, **kwargs):
          return web[0].execute_operation("admin." + name, kwargs=kwargs).get()
      """;

  private static final String BLUEPRINT =
      """
      tosca_definitions_version: cloudify_dsl_1_5
      imports: [cloudify/types/types.yaml]
      node_templates:
        web:
          type: cloudify.nodes.Root
          capabilities: {scalable: {properties: {default_instances: 2}}}
          interfaces:
            admin: {drain: op.sh, dump: op.sh, check: op.sh}
      workflows:
        flow: {mapping: flow.py, parameters: {pause: {default: 600}}}
      """;

  private FlowBlueprint() {}

  /** Writes it to a new folder in this one, and gives its main file. */
  static Path with(String script, Path parent) throws IOException {
    Path folder = Files.createTempDirectory(parent, "flow");
    Files.writeString(folder.resolve("flow.py"), PRELUDE + script);
    Files.writeString(folder.resolve("op.sh"), "#!/bin/sh\nexit ${status:-0}\n");
    return Files.writeString(folder.resolve("blueprint.yaml"), BLUEPRINT);
  }
}
