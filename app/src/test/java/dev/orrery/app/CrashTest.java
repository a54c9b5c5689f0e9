package dev.orrery.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real processes, struck by real signals and limits at points that the scripts mark. */
class CrashTest {
  private Desk desk;

  @BeforeEach
  void setUp(@TempDir Path folder) {
    desk = new Desk(folder);
  }

  @Test
  void anInstallKilledInsideItsOperationsIsFinishedByResume() throws Exception {
    Object[] command = {"install", desk.blueprint("shop"), desk.work()};
    for (String step : List.of("db.create", "web.preconfigure", "web.start", "web.establish")) {
      try (Child child = desk.heldAt(step, command)) {
        child.signal("KILL");
        child.outcome().exited(137);
      }
      awaitEndOfScript(step);
      command = new Object[] {"resume"};
    }

    assertThat(desk.query("resume").findValuesAsText("status")).containsExactly("terminated");

    assertThat(desk.trace())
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
    assertThat(desk.query("node-instances", "list"))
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
    Object[] command = {"install", desk.blueprint("crowd"), desk.work()};
    Map<String, Integer> runsAtSuccess = new HashMap<>();
    for (int scripts : List.of(1, 60)) {
      try (Child child = desk.start(command)) {
        child.runUntil(() -> desk.trace().size() >= scripts);
      }
      for (JsonNode event : desk.query("events", "list", "-d", "crowd")) {
        if (event.get("event_type").asText().equals("operation-succeeded")) {
          String id = event.get("node_instance_id").asText();
          runsAtSuccess.putIfAbsent(id, Collections.frequency(desk.trace(), id));
        }
      }
      command = new Object[] {"resume"};
    }

    desk.run("resume").succeeded();

    List<String> trace = desk.trace();
    assertThat(runsAtSuccess)
        .isNotEmpty()
        .allSatisfy((id, runs) -> assertThat(Collections.frequency(trace, id)).isEqualTo(runs));
    JsonNode instances = desk.query("node-instances", "list");
    assertThat(instances.findValuesAsText("state")).hasSize(120).containsOnly("started");
    assertThat(instances.findValues("me")).isEqualTo(instances.findValues("id"));
  }

  @Test
  void aFullDiskPausesAnInstallUntilThereIsRoom() throws Exception {
    try (Child child = desk.heldAt("web.create", "install", desk.blueprint("shop"), desk.work())) {
      child.limitFiles("8192");
      String sleep = Files.readAllLines(desk.folder.resolve("web.create.held")).get(1);
      ProcessHandle.of(Long.parseLong(sleep)).orElseThrow().destroy();
      child.runUntil(() -> child.err().contains("is the disk full?"));

      child.limitFiles("unlimited");
      child.outcome().succeeded();
    }

    assertThat(desk.trace()).containsOnlyOnce("db.create", "db.start", "web.start");
    desk.run("audit", "verify", "shop").succeeded();
  }

  @Test
  void ctrlCCancelsAndASecondKillsEvenAScriptThatIgnoresSigterm() throws Exception {
    assumeTrue(Child.heeds("INT"), "this build ignores Ctrl-C, as a background job does");
    Path blueprint = desk.blueprint("shop");
    Desk.edit(blueprint.resolveSibling("step.sh"), "set -eu", "set -eu; trap '' TERM");
    desk.run("blueprints", "upload", blueprint, "-b", "shop").succeeded();
    desk.run("deployments", "create", "shop", "-b", "shop", desk.work()).succeeded();
    String err;
    try (Child child = desk.heldAt("web.start", "executions", "start", "install", "-d", "shop")) {
      child.signal("INT");
      child.runUntil(() -> child.err().contains("cancel of install asked for"));
      child.signal("INT");
      err = child.outcome().exited(130).err();
    }
    awaitEndOfScript("web.start");
    String id = desk.query("executions", "list").at("/0/id").asText();

    assertThat(err)
        .contains("install of shop was cancelled")
        .endsWith("executions resume " + id + " --reset-operations\n");
    assertThat(desk.run("executions", "resume", id).exited(1).err())
        .contains("start on web_", "cut off");
    assertThat(desk.query("executions", "resume", id, "--reset-operations").get("status").asText())
        .isEqualTo("terminated");
    assertThat(desk.trace())
        .containsOnlyOnce("db.start", "web.create")
        .endsWith("web.start", "web.establish");
  }

  @Test
  void sigtermSaysHowToResumeAndTheSameCommandCarriesOn() throws Exception {
    Object[] install = {"install", desk.blueprint("shop"), desk.work()};
    try (Child child = desk.heldAt("web.create", install)) {

      child.signal("TERM");
      assertThat(child.outcome().exited(143).err())
          .endsWith("orrery --data '" + desk.data + "' resume\n");
    }
    awaitEndOfScript("web.create");

    assertThat(desk.run(install).succeeded().out()).contains("db: ran");

    assertThat(desk.query("executions", "list").findValuesAsText("status"))
        .containsExactly("terminated");
    assertThat(desk.trace()).containsOnlyOnce("db.create", "db.start", "web.start");
  }

  @Test
  void uninstallWaitsForAnotherWorkflowToBeCancelledAndCarriesOnItsOwn() throws Exception {
    desk.heldAt("web.create", "install", desk.blueprint("shop"), desk.work()).close();
    String install = desk.query("executions", "list").at("/0/id").asText();

    assertThat(desk.run("uninstall", "shop").exited(1).err())
        .contains(" resume\n", "executions cancel " + install);
    assertThat(desk.query("executions", "cancel", install).get("status").asText())
        .isEqualTo("cancelled");
    desk.heldAt("db.stop", "uninstall", "shop").close();
    desk.run("uninstall", "shop").succeeded();

    assertThat(desk.trace())
        .containsOnlyOnce("web.create")
        .endsWith("db.stop", "db.stop", "db.delete");
    assertThat(desk.query("executions", "list").findValuesAsText("status"))
        .containsExactly("cancelled", "terminated");
  }

  @Test
  void aResumedRunThatFailsSaysWhyAndHowToGoOn() throws Exception {
    desk.run("install", desk.blueprint("shop"), desk.work()).succeeded();
    desk.heldAt("web.stop", "uninstall", "shop", "-p", "node_ids=[web]", "--task-retries", "0")
        .close();
    desk.write("web.stop.fail", "still busy\n");

    String err = desk.run("resume").exited(1).err();

    assertThat(err.substring(err.indexOf("error: uninstall of shop failed")))
        .contains("stop on web_", "| still busy", "executions resume ");
  }

  @Test
  void aQueuedWorkflowFirstFinishesWhatACrashCutOff() throws Exception {
    desk.heldAt("web.create", "install", desk.blueprint("shop"), desk.work()).close();

    desk.run("executions", "start", "uninstall", "-d", "shop", "--queue").succeeded();

    assertThat(desk.trace()).containsSubsequence("web.establish", "web.stop", "db.delete");
  }

  /** The script and the process that it started. */
  private void awaitEndOfScript(String step) throws Exception {
    for (String pid : Files.readAllLines(desk.folder.resolve(step + ".held"))) {
      Child.awaitGone(pid);
    }
  }
}
