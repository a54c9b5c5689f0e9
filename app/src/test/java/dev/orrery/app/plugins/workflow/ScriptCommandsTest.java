package dev.orrery.app.plugins.workflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.audit.Audit;
import dev.orrery.app.fixture.AlsoThroughServer;
import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.RequiredTools;
import dev.orrery.testkit.Simulation;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which commands run a workflow's script, on a deployment that has really run it. */
@AlsoThroughServer
@Tag("end-to-end")
class ScriptCommandsTest {
  @Test
  void aSimulationAndAReplayRunTheScriptAndADryRunDoesNot(@TempDir Path folder) throws Exception {
    RequiredTools.assumeInstalled("python3");
    CliFixture cli = new CliFixture(folder);
    Path runs = folder.resolve("runs");
    String script =
        """
        open("%s", "a").write("x")
        op("drain")
        get_rest_client().secrets.create("count-%%d" %% len(get_rest_client().executions.list(workflow_id="flow")), "a value")
        op("dump", status=1)
        """
            .formatted(runs);
    Path blueprint = FlowBlueprint.with(script, folder);
    cli.run("install", blueprint, "-d", "shop").succeeded();
    cli.run("executions", "start", "flow", "-d", "shop", "--task-retries", "0").exited(1);

    assertThat(cli.run("executions", "start", "flow", "-d", "shop", "--dry-run").exited(1).err())
        .contains("'flow' is a script");
    assertThat(runs).hasContent("x");

    boolean remote = cli.where().startsWith("--server");
    if (remote) {
      assertThat(cli.run("simulate", "-d", "shop", "-w", "flow").exited(1).err())
          .contains("--run-stored-scripts");
      assertThat(cli.run("audit", "replay", "shop").exited(5).out())
          .contains("--run-stored-scripts");
      assertThat(runs).hasContent("x");
    }
    // A data folder needs no option, so it gets one that changes nothing.
    String allowed = remote ? "--run-stored-scripts" : "--json";
    cli.run("simulate", "-d", "shop", "-w", "flow", allowed).succeeded();
    assertThat(runs).hasContent("xx");
    assertThat(cli.query("secrets", "list").findValuesAsText("key")).containsExactly("count-1");

    assertThat(
            (remote
                    ? cli.query("audit", "replay", "shop", allowed)
                    : cli.query("audit", "replay", "shop"))
                .findValuesAsText("verdict"))
        .containsExactly("carries_on", "carries_on");
    Path export = folder.resolve("shop.export");
    cli.run("audit", "export", "shop", export).succeeded();
    assertThat(cli.run("audit", "replay", export).exited(5).out()).contains("--run-stored-scripts");
    Simulation copy = Simulation.rehearsing(Audit.ofExport(export));
    for (Simulation each : List.of(copy, copy.following(copy.execute("stop")))) {
      assertThatThrownBy(() -> each.execute("flow")).hasMessageContaining("withStoredScripts()");
    }
    assertThat(runs).hasContent("xxx");

    cli.run("audit", "replay", export, "--workflow-from", blueprint.getParent()).succeeded();
    Path changed = FlowBlueprint.with("op('check')", folder);
    assertThat(cli.run("audit", "replay", export, "--workflow-from", changed).exited(1).out())
        .contains("(failed): departs at phase 1", "admin.drain", "admin.check");
  }
}
