package dev.orrery.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@BothWays
class RollingRestartExampleTest {
  private static final Path EXAMPLE =
      Desk.PROJECT.resolve("examples/rolling-restart/blueprint.yaml");

  private Desk desk;

  @BeforeEach
  void setUp(@TempDir Path folder) throws Exception {
    Tools.assumeInstalled("python3");
    desk = new Desk(folder);
  }

  @Test
  void restartsEachServerOnceAndPutsItBack() {
    desk.run("install", EXAMPLE).succeeded();

    Outcome restart =
        desk.run(
            "executions",
            "start",
            "rolling_restart",
            "-d",
            "rolling-restart",
            "-p",
            "batch_size=2");

    assertThat(restart.succeeded().err()).containsPattern("\\| restarting web_\\w+, web_\\w+\n");
    JsonNode instances = desk.query("node-instances", "list", "-d", "rolling-restart");
    assertThat(instances.findValuesAsText("starts")).containsExactly("2", "2", "2");
    assertThat(instances.at("/0/runtime_properties"))
        .extracting(JsonNode::asText)
        .containsExactly("in service", "in service", "in service");
  }

  @Test
  @Tag("own-folder")
  void aKilledEngineTakesTheScriptWithItAndResumeFinishesTheWorkflow() throws Exception {
    Path copy = desk.write("app/blueprint.yaml", Files.readString(EXAMPLE));
    for (String name : new String[] {"start", "stop", "check", "route", "drain"}) {
      String file = "scripts/" + name + ".py";
      desk.write("app/" + file, Files.readString(EXAMPLE.resolveSibling(file)));
    }
    Path held = desk.folder.resolve("held");
    String flow = "workflows/rolling_restart.py";
    Desk.edit(
        desk.write("app/" + flow, Files.readString(EXAMPLE.resolveSibling(flow))),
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
    desk.run("install", copy).succeeded();

    try (Child child = desk.start("executions", "start", "rolling_restart", "-d", "app")) {
      child.runUntil(() -> Files.exists(held));
    }
    Child.awaitGone(Files.readString(desk.folder.resolve("held.pid")));

    desk.run("resume").succeeded();
    assertThat(desk.query("node-instances", "list").findValuesAsText("starts"))
        .containsExactly("2", "2", "2");
  }

  @Test
  void theSimulatorRunsNoScriptAndSaysSo() {
    assertThat(desk.run("simulate", EXAMPLE, "--workflow", "rolling_restart").exited(1).err())
        .contains("'rolling_restart'", "execute_workflow", "cannot run here");
  }
}
