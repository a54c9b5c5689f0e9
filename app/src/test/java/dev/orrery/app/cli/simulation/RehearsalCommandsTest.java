package dev.orrery.app.cli.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.app.fixture.AlsoThroughServer;
import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.CommandResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A dry run promises what the real execution then does. */
@AlsoThroughServer
class RehearsalCommandsTest {
  @Test
  void aDryRunKnowsTheVerdictsTheChangedSecretsAndTheDurations(@TempDir Path folder)
      throws IOException {
    CliFixture cli = new CliFixture(folder);
    Path running = folder.resolve("running");
    cli.write("app/start.sh", "#!/bin/sh\ntouch '" + running + "'\n");
    cli.write("app/check.sh", "#!/bin/sh\ntest -e '" + running + "'\n");
    Path blueprint =
        cli.write(
            "app/blueprint.yaml",
            """
            tosca_definitions_version: cloudify_dsl_1_3
            imports: [cloudify/types/types.yaml]
            node_templates:
              app:
                type: cloudify.nodes.Root
                interfaces:
                  cloudify.interfaces.lifecycle:
                    start: {implementation: start.sh, inputs: {LOGIN: {get_secret: login}}}
                  cloudify.interfaces.validation: {check_status: check.sh}
            """);
    cli.run("secrets", "create", "login", "-s", "first").succeeded();
    cli.run("install", blueprint).succeeded();
    Files.delete(running);
    cli.run("executions", "start", "check_status", "-d", "app").exited(1);

    assertThat(
            cli.run("simulate", "-d", "app", "-w", "heal", "--check-resources").succeeded().out())
        .containsSubsequence("check_status on app_", "failed", "start on app_")
        .contains("durations: 1 from the deployment's history, 1 assumed")
        .contains("as at the last check: validation.check_status on app_");

    cli.run("executions", "start", "heal", "-d", "app").succeeded();
    cli.run("secrets", "update", "login", "-s", "second").succeeded();
    JsonNode update = cli.query("executions", "start", "update", "-d", "app", "--dry-run");

    assertThat(update.get("attempts").findValuesAsText("operation"))
        .contains("cloudify.interfaces.lifecycle.start");
    assertThat(update.at("/from_history/bad_verdicts")).isEmpty();
  }

  @Test
  void aResourceThatIsCreatedTwiceFailsTheCommand(@TempDir Path folder) {
    Path shop = CliFixture.PROJECT.resolve("examples/shop/blueprint.yaml");

    CommandResult outcome =
        new CliFixture(folder)
            .run(
                "simulate",
                shop,
                "-w",
                "execute_operation",
                "-p",
                "operation=create",
                "--check-resources")
            .exited(1);

    assertThat(outcome.out()).contains("'resources' failed: created twice");
  }
}
