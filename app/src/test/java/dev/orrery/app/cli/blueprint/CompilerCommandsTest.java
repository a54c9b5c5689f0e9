package dev.orrery.app.cli.blueprint;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.CommandResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompilerCommandsTest {
  private CliFixture cli;
  private Path shop;

  @BeforeEach
  void setUp(@TempDir Path folder) throws IOException {
    cli = new CliFixture(folder);
    shop = cli.blueprint("shop");
  }

  @Test
  void validateGoesThroughEveryFileAndShowsEveryError() throws IOException {
    Path wrong = cli.blueprint("fan-in");
    CliFixture.edit(wrong, "target: hub", "target: hbu");
    CliFixture.edit(
        wrong, "  hub:\n    type: cloudify.nodes.Root", "  hub:\n    type: cloudify.nodes.Rot");

    CommandResult outcome = cli.run("validate", wrong, "missing.yaml", shop).exited(1);

    assertThat(outcome.out()).isEqualTo(shop + " is valid\n");
    assertThat(outcome.err())
        .contains(wrong + ":8:11", "target: hbu", "did you mean 'hub'?", "missing.yaml");
    JsonNode results = cli.run("validate", wrong, shop, "--json").exited(1).json();
    assertThat(results.findValuesAsText("ok")).containsExactly("false", "true");
    assertThat(results.at("/0/errors/0/line").asInt()).isEqualTo(8);
  }

  @Test
  void inputsComeInThreeFormsAndTheLaterWins() throws IOException {
    Path file = cli.write("in puts.yaml", "port: 1\nlabel: from a file\nwork: w\n");
    Path empty = cli.write("empty.yaml", "");

    JsonNode inputs =
        cli.query(
                "plan",
                shop,
                "-i",
                file,
                "-i",
                empty,
                "-i",
                "port=8080",
                "-i",
                "secure=false",
                "-i",
                "{\"work\": \"inline\"}",
                "-i",
                "db_password=007=@;x=y")
            .get("inputs");

    assertThat(inputs.get("port").numberValue()).isEqualTo(8080);
    assertThat(inputs.get("secure").toString()).isEqualTo("false");
    assertThat(inputs.get("label").asText()).isEqualTo("from a file");
    assertThat(inputs.get("work").asText()).isEqualTo("inline");
    assertThat(inputs.get("db_password").asText()).isEqualTo("007=@;x=y");
  }

  @Test
  void wrongInputsAreNamed() throws IOException {
    assertThat(cli.run("plan", shop, "-i", "prot=1", "-i", "secure=7").exited(1).err())
        .contains("'prot'", "'work'", "'secure'");
    assertThat(cli.run("plan", shop, "-i", "inputs.yml").exited(1).err())
        .contains("'inputs.yml' is not a file");
    assertThat(cli.run("plan", shop, "-i", cli.write("list.yaml", "[1]")).exited(1).err())
        .contains("must map names to values");
  }

  @Test
  void aPlanIsOutlinedForPeople() {
    assertThat(cli.run("plan", shop, cli.work()).succeeded().out())
        .contains("  web:\n", "instances: 1", "relationships: connected_to db");
  }

  @Test
  void groupPoliciesAreOutlinedAndWarnedOf() throws IOException {
    Path watched =
        cli.write(
            "watched.yaml",
            """
            tosca_definitions_version: cloudify_dsl_1_5
            imports: [cloudify/types/types.yaml]
            node_templates: {vm: {type: cloudify.nodes.Root}}
            groups:
              all:
                members: [vm]
                policies:
                  down:
                    type: cloudify.policies.types.host_failure
                    triggers:
                      mend:
                        type: cloudify.policies.triggers.execute_workflow
                        parameters: {workflow: heal}
            """);

    assertThat(cli.run("plan", watched).succeeded().out())
        .contains("members: vm", "down:", "triggers: mend");
    assertThat(cli.run("validate", watched, "--json").succeeded().out()).contains("idle-policy");
  }

  @Test
  void aBatchAnswersEveryLineWhateverItHolds() {
    cli.input =
        """
        {"id": "parsed", "blueprint": "%1$s"}
        not JSON

        {"id": "no work", "blueprint": "%1$s", "inputs": {}}
        {"id": "made", "blueprint": "%1$s", "inputs": {"work": "w"}}
        """
            .formatted(shop);

    List<JsonNode> answers =
        cli.run("plan", "--batch")
            .succeeded()
            .out()
            .lines()
            .map(line -> new CommandResult(0, line, "").json())
            .toList();

    assertThat(answers)
        .extracting(each -> each.get("ok").asBoolean())
        .containsExactly(true, false, false, true);
    assertThat(answers.get(2).at("/errors/0/file").asText()).isEqualTo(shop.toString());
    assertThat(answers.get(3).at("/plan/node_instances")).hasSize(2);
  }

  @Test
  void namesStayTextInAGraph() throws IOException {
    CliFixture.edit(shop, "  web:", "  'w\"e]b':");
    assertThat(cli.run("graph", shop).succeeded().out())
        .contains("\"w\\\"e]b\" -> \"db\" [label=\"connected_to\"];");
    assertThat(cli.run("graph", shop, "--format", "mermaid").succeeded().out())
        .contains("n1[\"w#34;e#93;b<br>", "n1 -->|\"connected_to\"| n0");
  }
}
