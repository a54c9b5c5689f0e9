package dev.orrery.testkit;

import static dev.orrery.testkit.RunAssert.assertThat;
import static dev.orrery.testkit.Script.abort;
import static dev.orrery.testkit.Script.fail;
import static dev.orrery.testkit.Script.failTimes;
import static dev.orrery.testkit.Script.succeed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.Arguments;
import dev.orrery.api.InstanceState;
import dev.orrery.api.Refusal;
import dev.orrery.api.audit.Attempt;
import dev.orrery.api.audit.Audit;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.EngineFixture;
import dev.orrery.engine.audit.JournalAudit;
import dev.orrery.engine.simulation.MemoryStorage;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.Plugin;
import dev.orrery.spi.storage.History;
import dev.orrery.spi.storage.JournalRow;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SimulationTest {
  private static final Simulator SIMULATOR = new Simulator();
  private static final Simulation SHOP =
      Simulation.of(Path.of("../examples/shop/blueprint.yaml")).using(SIMULATOR);

  @TempDir Path folder;

  @AfterAll
  static void close() {
    SIMULATOR.close();
  }

  private Simulation of(String blueprint) {
    return Simulation.of(EngineFixture.bundle(folder, blueprint)).using(SIMULATOR);
  }

  @Test
  void anHourOfRetriesPassesInVirtualTime() {
    SimulatedRun run =
        SHOP.retries(-1, Duration.ofMinutes(1))
            .usualDuration(Duration.ZERO)
            .on("database", "start", failTimes(60).thenSucceed())
            .execute("install");

    assertThat(run).succeeded().madeAttempts("database.start", 61).keptEveryPromise();
    assertThat(run.duration()).isEqualTo(Duration.ofHours(1));
  }

  @Test
  void theCriticalPathRunsThroughTheSlowestInstance() {
    SimulatedRun run =
        SHOP.on("web#2", "create", succeed().taking(Duration.ofMinutes(1))).execute("install");

    String slow = run.instances().get(2).id();
    assertThat(run.duration()).isEqualTo(Duration.ofSeconds(65));
    assertThat(run.timeline().criticalPath().subList(3, 6))
        .extracting(each -> each.operation().instanceId())
        .containsOnly(slow);
  }

  @Test
  void oneSideOfOneRelationshipCanBeScriptedToWriteBothEnds() {
    Script grant =
        succeed()
            .setting(Script.End.SOURCE, "db.user", Value.of("shop"))
            .setting(Script.End.TARGET, "open", Value.of(true));

    assertThat(SHOP.on("web>database", "target.establish", grant).execute("install"))
        .leftRuntimeProperty("web", "db.user", Value.of("shop"))
        .leftRuntimeProperty("database", "open", Value.of(true));
  }

  @Test
  void aCrashDuringAnOperationRunsItAgain() {
    SimulatedRun run = SHOP.crashDuring("database", "start").execute("install");

    assertThat(run).succeeded().keptEveryPromise();
    assertThat(run.crashes()).isEqualTo(1);
    assertThat(run.attempts("database", "start"))
        .extracting(Attempt::ending)
        .containsExactly(Attempt.Ending.ABANDONED, Attempt.Ending.SUCCEEDED);
  }

  @Test
  void aWorkflowCanFollowOthers() {
    SimulatedRun run =
        SHOP.after("install")
            .on("web", "stop", abort())
            .execute("uninstall", Arguments.none().withText("ignore_failure", "true"));

    assertThat(run)
        .succeeded()
        .didNotRun("web.create")
        .ranInOrder("web.stop", "database.stop")
        .leftInState("web", InstanceState.DELETED);
  }

  @Test
  void aRehearsalStartsWhereTheHistoryEndsAndLeavesItAlone() {
    Audit original = SHOP.on("web", "start", abort()).execute("install").audit();
    List<JournalRow> before = EngineFixture.rowsOf(original);

    SimulatedRun run = Simulation.rehearsing(original).using(SIMULATOR).execute("install");

    assertThat(run)
        .succeeded()
        .didNotRun("database.start")
        .didNotRun("web.create")
        .madeAttempts("web.start", 2)
        .keptEveryPromise();
    assertThat(EngineFixture.rowsOf(original)).isEqualTo(before);
  }

  /** Stands in for the shop's plugin. */
  private interface ShopPlugin extends Plugin {
    @Override
    default String name() {
      return "shop";
    }
  }

  @Test
  void aBlueprintNeedsNeitherItsPluginsNorItsAgents() {
    Simulation simulation =
        of(
            """
            node_templates:
              vm:
                type: cloudify.nodes.Compute
                interfaces:
                  cloudify.interfaces.host: {get_state: test.state}
                  cloudify.interfaces.lifecycle:
                    start:
                      implementation: test.start
                      executor: host_agent
                      inputs: {key: {get_secret: key}, url: {get_capability: [other, url]}}
            """);

    assertThat(simulation.execute("install"))
        .succeeded()
        .ranInOrder("vm.start", "vm.host.get_state");
  }

  @Test
  void aRealPluginRunsWithItsCheckpoints() {
    ShopPlugin plugin =
        call -> {
          if (!call.followsInterruption()) {
            EngineFixture.own(call)
                .set(ValuePath.of(call.task().replace('.', '_')), Value.of("made"));
            call.checkpoint();
          }
          return Outcome.done();
        };

    assertThat(SHOP.plugin(plugin).crashDuring("database", "create").execute("install"))
        .succeeded()
        .madeAttempts("database.create", 2)
        .leftRuntimeProperty("database", "database_create", Value.of("made"));
  }

  @Test
  void whatAPluginKeptInAnEarlierWorkflowIsStillThere() {
    ShopPlugin plugin =
        call -> {
          String kept = call.subject().runner().keepsakes().keep("first", call.workflowId());
          return kept.equals("install") ? Outcome.done() : Outcome.aborted("found nothing");
        };

    assertThat(SHOP.plugin(plugin).after("install").execute("stop")).succeeded();
  }

  @Test
  void anOperationThatNeverSucceedsEndsEvenWithoutALimit() {
    SimulatedRun run =
        SHOP.retries(-1, Duration.ofSeconds(1)).on("database", "create", fail()).execute("install");

    assertThat(run.execution().error().orElseThrow()).contains("gave up");
  }

  @Test
  void aFailedAssertionPrintsTheSeedAndTheHistory() {
    SimulatedRun run = SHOP.seed(7).execute("install");

    assertThatThrownBy(() -> assertThat(run).ranInOrder("web.create", "database.start"))
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll(
            "web.create to end before database.start began",
            "seed 7",
            "create on database_",
            "install succeeded");
    assertThatThrownBy(() -> assertThat(run).failed()).hasMessageContaining("ended as terminated");
    assertThatThrownBy(() -> assertThat(run).ranInOrder("web.stop"))
        .hasMessageContaining("it did not");
    assertThatThrownBy(() -> assertThat(run).didNotRun("web.start"))
        .hasMessageContaining("there were 2");
    assertThatThrownBy(() -> assertThat(run).leftInState("web", InstanceState.DELETED))
        .hasMessageContaining("it is started");
    assertThatThrownBy(() -> assertThat(run).hasOutput("database_port", Value.of(1)))
        .hasMessageContaining("it is null");
  }

  @Test
  void whatNamesNothingIsRefusedWithTheChoices() {
    assertThatThrownBy(() -> SHOP.on("databse", "start", fail()).execute("install"))
        .isInstanceOf(Refusal.class)
        .hasMessageContainingAll("databse", "database, web");
    assertThatThrownBy(() -> SHOP.crashAfter("web", "configure").execute("install"))
        .hasMessageContainingAll("web.configure", "web.create", "web>database.target.establish");
    assertThatThrownBy(
            () ->
                SHOP.on("web", "start", succeed().setting(Script.End.TARGET, "a", Value.of(1)))
                    .execute("install"))
        .hasMessageContaining("no source or target");
  }

  @Test
  void aCountedFailureIsFollowedBySuccess() {
    assertThat(SHOP.on("database", "start", failTimes(2)).execute("install"))
        .succeeded()
        .madeAttempts("database.start", 3);
  }

  @Test
  void aShortNameIsTheLifecyclesOperationAlone() {
    Simulation simulation =
        of(
            """
            node_templates:
              app:
                type: cloudify.nodes.Root
                interfaces:
                  cloudify.interfaces.lifecycle: {start: test.op}
                  cloudify.interfaces.monitoring: {start: test.op}
            """);

    assertThat(simulation.on("app", "start", failTimes(1)).execute("install"))
        .madeAttempts("app.start", 2)
        .madeAttempts("app.monitoring.start", 1);
  }

  @Test
  void aRunThatMayNotBeTheOneMeantSaysWhy() {
    SimulatedRun run =
        SHOP.on("web", "start", abort())
            .after("install")
            .crashAfter("web", "create")
            .execute("uninstall");

    assertThat(run.warnings())
        .hasSize(2)
        .endsWith("the moment for the crash after web.create never came");
    assertThat(run.warnings().get(0)).startsWith("the install before it failed: start on web_");
  }

  @Test
  void aWorkflowThatAFailedInstallLeftNothingToDoFails() {
    Simulation broken = SHOP.on("database", "create", abort());
    SimulatedRun install = broken.execute("install");

    for (Simulation next :
        List.of(
            broken.after("install"),
            SHOP.following(install),
            Simulation.rehearsing(install.audit()))) {
      SimulatedRun run = next.execute("heal");
      assertThat(run).failed();
      assertThat(run.execution().error().orElseThrow())
          .startsWith("it ran nothing, since the install before it failed: create on database_");
    }
    assertThat(SHOP.following(install).execute("install")).succeeded();
    assertThat(SHOP.after("install").execute("heal")).succeeded();
  }

  @Test
  void aRehearsalStopsAtAMissingEvent() {
    Audit original = SHOP.execute("install").audit();
    MemoryStorage storage = new MemoryStorage(original::file);
    History withAGap =
        new History() {
          @Override
          public void readDeployment(String key, long after, Consumer<JournalRow> reader) {
            EngineFixture.rowsOf(original).stream()
                .filter(row -> row.position() != 8)
                .forEach(reader);
          }

          @Override
          public void readStream(String stream, long after, Consumer<JournalRow> reader) {
            EngineFixture.rowsOf(original).stream()
                .filter(row -> row.stream().equals(stream))
                .forEach(reader);
          }
        };
    Simulation rehearsal =
        Simulation.rehearsing(JournalAudit.of(withAGap, storage, original.deploymentId()));

    assertThatThrownBy(() -> rehearsal.using(SIMULATOR).execute("uninstall"))
        .hasMessageContaining("missing");
  }
}
