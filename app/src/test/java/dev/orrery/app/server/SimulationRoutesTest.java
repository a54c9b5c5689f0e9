package dev.orrery.app.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.RequiredTools;
import dev.orrery.rest.access.Role;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("end-to-end")
class SimulationRoutesTest {
  @Test
  void aSimulationOnTheServerRunsAStoredScriptAndChecksResources(@TempDir Path folder)
      throws Exception {
    RequiredTools.assumeInstalled("python3");
    CliFixture cli = new CliFixture(folder);
    cli.write("app/create.sh", "#!/bin/sh\n");
    cli.write(
        "app/again.py",
        """
    from cloudify.workflows import ctx
    for each in ctx.node_instances:
        each.execute_operation("create").get()
    """);
    cli.run(
            "install",
            cli.write(
                "app/blueprint.yaml",
                """
    tosca_definitions_version: cloudify_dsl_1_5
    imports: [cloudify/types/types.yaml]
    node_templates:
      app:
        type: cloudify.nodes.Root
        interfaces: {cloudify.interfaces.lifecycle: {create: create.sh}}
    workflows: {again: again.py}
    """))
        .succeeded();

    try (ServerFixture server = new ServerFixture(cli.data, "")) {
      JsonNode run =
          server
              .as(Role.OPERATOR)
              .send(
                  "POST /orrery/v1/deployments/app/simulations",
                  "{'workflow_id': 'again', 'check_resources': true}")
              .is(200);
      assertThat(run.at("/failure/problem").asText()).contains("created twice");
    }
  }
}
