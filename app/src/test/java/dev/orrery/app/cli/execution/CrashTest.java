package dev.orrery.app.cli.execution;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.OrreryProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real processes, stopped by real signals and limits at points that the scripts mark. */
@Tag("end-to-end")
class CrashTest {
  private CliFixture cli;

  @BeforeEach
  void setUp(@TempDir Path folder) {
    cli = new CliFixture(folder);
  }

  @Test
  void anInstallKilledInsideItsOperationsIsFinishedByResume() throws Exception {
    Object[] command = {"install", cli.blueprint("shop"), cli.work()};
    for (String step : List.of("db.create", "web.preconfigure", "web.start", "web.establish")) {
      try (OrreryProcess child = cli.heldAt(step, command)) {
        child.signal("KILL");
        child.outcome().exited(137);
      }
      awaitEndOfScript(step);
      command = new Object[] {"resume"};
    }

    assertThat(cli.query("resume").findValuesAsText("status")).containsExactly("terminated");

    assertThat(cli.trace())
        .containsExactly(
            "db.create",
            "db.create",
            "db.start",
            "web.create",
            "web.preconfigure",
            "web.preconfigure",
            "web.start",
            "web.start",
            "web.establish",
            "web.establish");
    assertThat(cli.query("node-instances", "list"))
        .hasSize(2)
        .allSatisfy(
            instance -> {
              assertThat(instance.get("state").asText()).isEqualTo("started");
              assertThat(instance.get("runtime_properties").fieldNames())
                  .toIterable()
                  .containsExactlyInAnyOrder("create", "start", "preconfigure", "establish");
            });
  }

  @Test
  void killedAmongManyWritesItRepeatsNoRecordedSuccess() throws Exception {
    Object[] command = {"install", cli.blueprint("crowd"), cli.work()};
    Map<String, Integer> runsAtSuccess = new HashMap<>();
    for (int scripts : List.of(1, 60)) {
      try (OrreryProcess child = cli.start(command)) {
        child.runUntil(() -> cli.trace().size() >= scripts);
      }
      for (JsonNode event : cli.query("events", "list", "-d", "crowd")) {
        if (event.get("event_type").asText().equals("operation-succeeded")) {
          String id = event.get("node_instance_id").asText();
          runsAtSuccess.putIfAbsent(id, Collections.frequency(cli.trace(), id));
        }
      }
      command = new Object[] {"resume"};
    }

    cli.run("resume").succeeded();

    List<String> trace = cli.trace();
    assertThat(runsAtSuccess)
        .isNotEmpty()
        .allSatisfy((id, runs) -> assertThat(Collections.frequency(trace, id)).isEqualTo(runs));
    JsonNode instances = cli.query("node-instances", "list");
    assertThat(instances.findValuesAsText("state")).hasSize(120).containsOnly("started");
    assertThat(instances.findValues("me")).isEqualTo(instances.findValues("id"));
  }

  @Test
  void aFullDiskPausesAnInstallUntilThereIsRoom() throws Exception {
    try (OrreryProcess child =
        cli.heldAt("web.create", "install", cli.blueprint("shop"), cli.work())) {
      child.limitFiles("8192");
      String sleep = Files.readAllLines(cli.folder.resolve("web.create.held")).get(1);
      ProcessHandle.of(Long.parseLong(sleep)).orElseThrow().destroy();
      child.runUntil(() -> child.err().contains("is the disk full?"));

      child.limitFiles("unlimited");
      child.outcome().succeeded();
    }

    assertThat(cli.trace()).containsOnlyOnce("db.create", "db.start", "web.start");
    cli.run("audit", "verify", "shop").succeeded();
  }

  @Test
  void ctrlCCancelsAndASecondKillsEvenAScriptThatIgnoresSigterm() throws Exception {
    assumeTrue(OrreryProcess.heeds("INT"), "this build ignores Ctrl-C, as a background job does");
    Path blueprint = cli.blueprint("shop");
    CliFixture.edit(blueprint.resolveSibling("step.sh"), "set -eu", "set -eu; trap '' TERM");
    cli.run("blueprints", "upload", blueprint, "-b", "shop").succeeded();
    cli.run("deployments", "create", "shop", "-b", "shop", cli.work()).succeeded();
    String err;
    try (OrreryProcess child =
        cli.heldAt("web.start", "executions", "start", "install", "-d", "shop")) {
      child.signal("INT");
      child.runUntil(() -> child.err().contains("cancel of install asked for"));
      child.signal("INT");
      err = child.outcome().exited(130).err();
    }
    awaitEndOfScript("web.start");
    String id = cli.query("executions", "list").at("/0/id").asText();

    assertThat(err)
        .contains("install of shop was cancelled")
        .endsWith("executions resume " + id + " --reset-operations\n");
    assertThat(cli.run("executions", "resume", id).exited(1).err())
        .contains("start on web_", "cut off");
    assertThat(cli.query("executions", "resume", id, "--reset-operations").get("status").asText())
        .isEqualTo("terminated");
    assertThat(cli.trace())
        .containsOnlyOnce("db.start", "web.create")
        .endsWith("web.start", "web.establish");
  }

  @Test
  void sigtermSaysHowToResumeAndTheSameCommandCarriesOn() throws Exception {
    Object[] install = {"install", cli.blueprint("shop"), cli.work()};
    try (OrreryProcess child = cli.heldAt("web.create", install)) {

      child.signal("TERM");
      assertThat(child.outcome().exited(143).err())
          .endsWith("orrery --data '" + cli.data + "' resume\n");
    }
    awaitEndOfScript("web.create");

    assertThat(cli.run(install).succeeded().out()).contains("db: ran");

    assertThat(cli.query("executions", "list").findValuesAsText("status"))
        .containsExactly("terminated");
    assertThat(cli.trace()).containsOnlyOnce("db.create", "db.start", "web.start");
  }

  @Test
  void uninstallWaitsForAnotherWorkflowToBeCancelledAndCarriesOnItsOwn() throws Exception {
    cli.heldAt("web.create", "install", cli.blueprint("shop"), cli.work()).close();
    String install = cli.query("executions", "list").at("/0/id").asText();

    assertThat(cli.run("uninstall", "shop").exited(1).err())
        .contains(" resume\n", "executions cancel " + install);
    assertThat(cli.query("executions", "cancel", install).get("status").asText())
        .isEqualTo("cancelled");
    cli.heldAt("db.stop", "uninstall", "shop").close();
    cli.run("uninstall", "shop").succeeded();

    assertThat(cli.trace())
        .containsOnlyOnce("web.create")
        .endsWith("db.stop", "db.stop", "db.delete");
    assertThat(cli.query("executions", "list").findValuesAsText("status"))
        .containsExactly("cancelled", "terminated");
  }

  @Test
  void aResumedRunThatFailsSaysWhyAndHowToGoOn() throws Exception {
    cli.run("install", cli.blueprint("shop"), cli.work()).succeeded();
    cli.heldAt("web.stop", "uninstall", "shop", "-p", "node_ids=[web]", "--task-retries", "0")
        .close();
    cli.write("web.stop.fail", "still busy\n");

    String err = cli.run("resume").exited(1).err();

    assertThat(err.substring(err.indexOf("error: uninstall of shop failed")))
        .contains("stop on web_", "| still busy", "executions resume ");
  }

  @Test
  void aQueuedWorkflowFirstFinishesWhatACrashCutOff() throws Exception {
    cli.heldAt("web.create", "install", cli.blueprint("shop"), cli.work()).close();

    cli.run("executions", "start", "uninstall", "-d", "shop", "--queue").succeeded();

    assertThat(cli.trace()).containsSubsequence("web.establish", "web.stop", "db.delete");
  }

  /** The script and the process that it started. */
  private void awaitEndOfScript(String step) throws Exception {
    for (String pid : Files.readAllLines(cli.folder.resolve(step + ".held"))) {
      OrreryProcess.awaitGone(pid);
    }
  }
}
