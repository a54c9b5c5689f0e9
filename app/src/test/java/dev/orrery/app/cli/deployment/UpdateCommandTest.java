package dev.orrery.app.cli.deployment;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.app.fixture.AlsoThroughServer;
import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.CommandResult;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@AlsoThroughServer
class UpdateCommandTest {
  private static final String BLUEPRINT =
      """
      tosca_definitions_version: cloudify_dsl_1_4
      imports: [cloudify/types/types.yaml]
      inputs:
        port: {type: integer, default: 80}
        password: {default: sesame, hidden: true}
      node_templates:
        db:
          type: cloudify.nodes.Root
          interfaces:
            cloudify.interfaces.lifecycle:
              create:
                implementation: create.sh
                inputs: {port: {get_input: port}, url: {concat: [db/, {get_input: password}]}}
        web:
          type: cloudify.nodes.Root
          interfaces:
            cloudify.interfaces.lifecycle: {start: start.sh}
          relationships:
            - {type: cloudify.relationships.connected_to, target: db}
        legacy: {type: cloudify.nodes.Root}
      """;

  private CliFixture cli;
  private Path blueprint;

  @BeforeEach
  void install(@TempDir Path folder) throws IOException {
    cli = new CliFixture(folder);
    cli.write("shop/create.sh", "#!/bin/sh\n");
    cli.write("shop/start.sh", "#!/bin/sh\n");
    blueprint = cli.write("shop/blueprint.yaml", BLUEPRINT);
    cli.run("install", blueprint).succeeded();
    CliFixture.edit(blueprint, "legacy: {", "cache: {");
    CliFixture.edit(
        blueprint,
        "target: db}",
        "target: db}\n      - {type: cloudify.relationships.depends_on, target: cache}");
  }

  @Test
  void previewsWithReasonsAndChangesNothing() throws IOException {
    cli.write("shop/start.sh", "#!/bin/sh\ntrue\n");
    JsonNode history = cli.query("audit", "shop");

    CommandResult preview =
        cli.run(
                "deployments",
                "update",
                "shop",
                blueprint,
                "-i",
                "port=8080",
                "-i",
                "password=other",
                "--preview")
            .succeeded();

    assertThat(preview.out().replaceAll("_\\w{6}\\b", "_abc123"))
        .isEqualTo(
            """
            Changes to shop:

            Plan
              ~ input port: 80 -> 8080
              ~ input password: "********" -> "********"
              ~ node db
                  ~ operation create
                      ~ inputs
                          ~ port: 80 -> 8080
                          ~ url: "********" -> "********"
              ~ node web
                  + relationship depends_on cache
              + node cache (cloudify.nodes.Root)
              - node legacy (cloudify.nodes.Root)

            Files
              ~ blueprint.yaml
              ~ start.sh

            Instances
              -/+ reinstall  db_abc123      operation create changed, and it has no update operation
                + install    cache#1        the node is new
                - uninstall  legacy_abc123  the node is gone

            Relationships
                + establish  web_abc123 -> cache#1 (depends_on)

            Notes
              Changed scripts are adopted, but that alone runs nothing again on web. The reinstall list does.

            Instances: 1 to install, 1 to reinstall, 1 to uninstall.
            """);
    assertThat(
            cli.query("deployments", "update", "shop", blueprint, "--preview")
                .get("steps")
                .findValues("entity_id"))
        .map(JsonNode::toString)
        .contains("[\"nodes\",\"cache\"]", "[\"nodes\",\"web\",\"relationships\",1]");
    assertThat(cli.run("deployments", "update", "shop", blueprint, "-i", "port=many").err())
        .contains("blueprint.yaml:4:", "port");
    assertThat(cli.query("audit", "shop").toString()).isEqualTo(history.toString());
  }

  @Test
  void finishesAFailedUpdateWithAMendedScript() throws IOException {
    cli.write("shop/create.sh", "#!/bin/sh\nexit 1\n");
    CommandResult failed =
        cli.run("deployments", "update", "shop", blueprint, "-i", "port=81", "--task-retries", 0);
    assertThat(failed.status()).isEqualTo(1);
    assertThat(failed.err()).contains("create on db_", "executions resume");

    cli.write("shop/create.sh", "#!/bin/sh\n");
    JsonNode update = cli.query("deployments", "update", "shop", blueprint);

    assertThat(update.get("state").asText()).isEqualTo("successful");
    assertThat(update.at("/new_inputs/port").asInt()).isEqualTo(81);
    assertThat(cli.query("node-instances", "list", "-d", "shop").findValuesAsText("state"))
        .containsExactly("started", "started", "started");
    cli.run("audit", "verify", "shop").succeeded();
  }

  @Test
  void refusesWhatCouldNotBeInstalledBeforeTakingAnythingDown() throws IOException {
    CliFixture.edit(blueprint, "{start: start.sh}", "{start: absent.start}");
    CliFixture.edit(
        blueprint,
        "node_templates:",
        "plugins:\n  absent: {executor: central_deployment_agent, install: false}\nnode_templates:");
    cli.run("blueprints", "upload", blueprint, "-b", "next").succeeded();

    assertThat(cli.run("deployments", "update", "shop", "-b", "next", "--preview").err())
        .contains("cannot run");
    assertThat(
            cli.run("executions", "start", "update", "-d", "shop", "-p", "blueprint_id=next").err())
        .contains("cannot run");
    assertThat(cli.query("executions", "list")).hasSize(1);
  }

  @Test
  void simulatesAnUpdateToAnUploadedBlueprint() {
    cli.run("blueprints", "upload", blueprint, "-b", "next").succeeded();

    CommandResult simulation =
        cli.run(
                "executions",
                "start",
                "update",
                "-d",
                "shop",
                "-p",
                "blueprint_id=next",
                "-p",
                "inputs={port: 1}",
                "--dry-run")
            .succeeded();

    assertThat(simulation.out()).contains("create");
    assertThat(cli.query("deployments", "get", "shop").get("blueprint_id").asText())
        .isEqualTo("shop");
  }

  @Test
  void goesBackToARevisionWhoseBlueprintAndEventsAreGone() throws IOException {
    Path seen = cli.folder.resolve("seen");
    cli.write("shop/create.sh", "#!/bin/sh\necho \"good $port $url\" >'%s'\n".formatted(seen));
    cli.run(
            "deployments",
            "update",
            "shop",
            blueprint,
            "-b",
            "good",
            "-i",
            "port=81",
            "-i",
            "password=second-word")
        .succeeded();
    cli.write("shop/create.sh", "#!/bin/sh\necho bad >'%s'\n".formatted(seen));
    cli.run(
            "deployments",
            "update",
            "shop",
            blueprint,
            "-i",
            "port=82",
            "-i",
            "password=third-word")
        .succeeded();
    cli.run("blueprints", "delete", "good").succeeded();
    cli.run("executions", "start", "check_status", "-d", "shop").succeeded();
    cli.run("audit", "archive", "shop", cli.folder.resolve("old.jsonl")).succeeded();

    assertThat(cli.run("deployments", "update", "shop", "--to-revision", 2, "--preview").out())
        .contains("input port: 82 -> 81", "~ create.sh");
    assertThat(
            cli.run("deployments", "update", "shop", blueprint, "--to-revision", 2).exited(1).err())
        .contains("its own blueprint and inputs");
    cli.run("deployments", "update", "shop", "--to-revision", 2, "--reason", "3 is bad")
        .succeeded();

    assertThat(seen).hasContent("good 81 db/second-word");
    assertThat(cli.run("deployments", "history", "shop").out())
        .containsPattern("\n3 .* files, input port, input password +succeeded")
        .containsPattern("\n4 .* good +back to 2 +succeeded +3 is bad");
    assertThat(cli.query("deployments", "history", "shop").at("/3/inputs").toString())
        .isEqualTo("{\"port\":81,\"password\":\"********\"}");
    assertThat(cli.query("node-instances", "list").findValuesAsText("revision")).containsOnly("4");
    cli.run("audit", "verify", "shop").succeeded();
  }
}
