package dev.orrery.app.examples;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.app.fixture.AlsoThroughServer;
import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.CommandResult;
import dev.orrery.app.fixture.OrreryProcess;
import dev.orrery.app.fixture.RequiredTools;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@AlsoThroughServer
@Tag("end-to-end")
class RollingRestartExampleTest {
  private static final Path EXAMPLE =
      CliFixture.PROJECT.resolve("examples/rolling-restart/blueprint.yaml");

  private CliFixture cli;

  @BeforeEach
  void setUp(@TempDir Path folder) throws Exception {
    RequiredTools.assumeInstalled("python3");
    cli = new CliFixture(folder);
  }

  @Test
  void restartsEachServerOnceAndPutsItBack() {
    cli.run("install", EXAMPLE).succeeded();

    CommandResult restart =
        cli.run(
            "executions",
            "start",
            "rolling_restart",
            "-d",
            "rolling-restart",
            "-p",
            "batch_size=2");

    assertThat(restart.succeeded().err()).containsPattern("\\| restarting web_\\w+, web_\\w+\n");
    JsonNode instances = cli.query("node-instances", "list", "-d", "rolling-restart");
    assertThat(instances.findValuesAsText("starts")).containsExactly("2", "2", "2");
    assertThat(instances.at("/0/runtime_properties"))
        .extracting(JsonNode::asText)
        .containsExactly("in service", "in service", "in service");
  }

  @Test
  @Tag("own-folder")
  void aKilledEngineTakesTheScriptWithItAndResumeFinishesTheWorkflow() throws Exception {
    Path copy = cli.write("app/blueprint.yaml", Files.readString(EXAMPLE));
    for (String name : new String[] {"start", "stop", "check", "route", "drain"}) {
      String file = "scripts/" + name + ".py";
      cli.write("app/" + file, Files.readString(EXAMPLE.resolveSibling(file)));
    }
    Path held = cli.folder.resolve("held");
    String flow = "workflows/rolling_restart.py";
    CliFixture.edit(
        cli.write("app/" + flow, Files.readString(EXAMPLE.resolveSibling(flow))),
        "    checks = ",
        """
        import os, time
        if first == 1 and not os.path.exists("HELD"):
            print(os.getpid(), end="", file=open("HELD.pid", "w"), flush=True)
            open("HELD", "w").close()
            time.sleep(600)
        """
            .indent(4)
            .concat("    checks = ")
            .replace("HELD", held.toString()));
    cli.run("install", copy).succeeded();

    try (OrreryProcess child = cli.start("executions", "start", "rolling_restart", "-d", "app")) {
      child.runUntil(() -> Files.exists(held));
    }
    OrreryProcess.awaitGone(Files.readString(cli.folder.resolve("held.pid")));

    cli.run("resume").succeeded();
    assertThat(cli.query("node-instances", "list").findValuesAsText("starts"))
        .containsExactly("2", "2", "2");
  }

  @Test
  void theSimulatorRunsTheWorkflowWithScriptedOperations() {
    assertThat(cli.run("simulate", EXAMPLE, "--workflow", "rolling_restart").exited(1).err())
        .contains("is not healthy");
  }
}
