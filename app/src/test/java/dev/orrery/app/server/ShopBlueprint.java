package dev.orrery.app.server;

import java.nio.file.Path;

/**
 * The blueprint that the server's tests deploy. Its start waits while the file {@code gate} exists.
 */
final class ShopBlueprint {
  static final String HEAD =
      "tosca_definitions_version: cloudify_dsl_1_5\nimports: [cloudify/types/types.yaml%s]\n";
  static final String PASSWORD = "hush-hush";

  private static final String BODY =
      """
      description: A shop.
      inputs:
        gate: {type: string}
        greeting: {default: hello}
        password: {default: plain}
      outputs:
        port: {description: The port., value: {get_attribute: [db, port]}}
        password: {value: {get_input: password}}
      capabilities:
        greeting: {value: {get_input: greeting}}
      node_templates:
        db:
          type: cloudify.nodes.Root
          interfaces:
            cloudify.interfaces.lifecycle:
              start: {implementation: start.sh, inputs: {gate: {get_input: gate}, word: {get_input: password}}}
        web:
          type: cloudify.nodes.Root
          relationships: [{type: cloudify.relationships.connected_to, target: db}]
      """;
  private static final String SCRIPT =
      """
      #!/bin/sh
      echo "starting"
      while [ -e "$gate" ]; do sleep 0.05; done
      ctx instance runtime-properties port p5432
      ctx instance runtime-properties word "$word"
      """;

  private ShopBlueprint() {}

  static byte[] archive(String moreNodes) {
    return ApiClient.zip(
        "blueprint.yaml", HEAD.formatted("") + BODY + moreNodes, "start.sh", SCRIPT);
  }

  static void deploy(ApiClient client, String id, Path gate) {
    if (client.send("GET blueprints/shop").status() == 404) {
      client.upload("shop", archive(""), "{}").is(201);
    }
    client
        .send(
            "PUT deployments/" + id,
            "{'blueprint_id': 'shop', 'inputs': {'gate': '%s', 'password': '%s'}}"
                .formatted(gate, PASSWORD))
        .is(201);
  }
}
