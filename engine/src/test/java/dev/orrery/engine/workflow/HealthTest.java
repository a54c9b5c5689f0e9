package dev.orrery.engine.workflow;

import static dev.orrery.testkit.RunAssert.assertThat;
import static dev.orrery.testkit.Script.abort;
import static dev.orrery.testkit.Script.fail;
import static dev.orrery.testkit.Script.failTimes;
import static dev.orrery.testkit.Script.returning;
import static dev.orrery.testkit.Script.succeed;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.api.Arguments;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.InstanceHealth;
import dev.orrery.api.InstanceState;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.audit.EventFilter;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.EngineFixture;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.testkit.Findings;
import dev.orrery.testkit.Script;
import dev.orrery.testkit.SimulatedRun;
import dev.orrery.testkit.Simulation;
import dev.orrery.testkit.Simulator;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The workflows heal, check_status and check_drift. */
class HealthTest {
  private static final Simulator SIMULATOR = new Simulator();
  private static final String STATUS = "validation.check_status";
  private static final String SITE =
      """
      dsl_definitions:
        - &plain {cloudify.interfaces.lifecycle: {create: test.op, delete: test.op}}
        - &tended
          cloudify.interfaces.lifecycle:
            {create: test.op, delete: test.op, preheal: test.op, heal: test.op, postheal: test.op,
             check_drift: test.op, stop: test.op}
          cloudify.interfaces.validation: {check_status: test.op}
        - &link
          cloudify.interfaces.relationship_lifecycle:
            {establish: test.op, unlink: test.op, check_drift: test.op}
      node_templates:
        vm:
          type: cloudify.nodes.Compute
          instances: {deploy: 2}
          properties: {agent_config: {install_method: none}}
          interfaces: *tended
        app:
          type: cloudify.nodes.Root
          interfaces: *tended
          relationships: [{type: cloudify.relationships.contained_in, target: vm}]
        agent:
          type: cloudify.nodes.Root
          interfaces: *plain
          relationships: [{type: cloudify.relationships.contained_in, target: vm}]
        lb:
          type: cloudify.nodes.Root
          interfaces:
            <<: *plain
            cloudify.interfaces.validation: {check_status: test.op}
          relationships:
            - type: cloudify.relationships.connected_to
              target: app
              source_interfaces: *link
              target_interfaces: *link
      """;

  @TempDir Path folder;
  private Simulation site;

  @BeforeEach
  void describe() {
    site =
        Simulation.of(EngineFixture.bundle(folder, SITE))
            .using(SIMULATOR)
            .retries(2, Duration.ofSeconds(1))
            .after("install");
  }

  @AfterAll
  static void close() {
    SIMULATOR.close();
  }

  private static Arguments given(String json) {
    return Arguments.of((Value.Dict) EngineFixture.json(json));
  }

  private static NodeInstanceInfo first(SimulatedRun run, String nodeId) {
    return run.instances().stream()
        .filter(each -> each.nodeId().equals(nodeId) && each.index() == 1)
        .findFirst()
        .orElseThrow();
  }

  private static String noted(SimulatedRun run, String nodeId, String path) {
    return ValuePath.parse(path)
        .find(first(run, nodeId).systemProperties())
        .map(Value::display)
        .orElse("absent");
  }

  private Arguments naming(String nodeId) {
    return Arguments.none().withText("node_instance_id", first(site.execute("pull"), nodeId).id());
  }

  @Test
  void withoutANameWhatDoesNotFailItsCheckIsLeftAlone() {
    assertThat(site.execute("heal"))
        .succeeded()
        .madeAttempts("app.validation.check_status", 2)
        .didNotRun("app.heal")
        .didNotRun("agent.delete");
  }

  @Test
  void withANameWhatHasNoCheckIsUnwellButOnlyOnThatHost() {
    assertThat(site.execute("heal", naming("app")))
        .succeeded()
        .ranInOrder("app#1.validation.check_status", "agent#1.delete", "agent#1.create")
        .didNotRun("agent#2.delete")
        .didNotRun("vm#2.validation.check_status")
        .didNotRun("vm.delete")
        .didNotRun("app.heal");
  }

  @Test
  void anInstanceHealsItselfAfterItsTargetsAndWithRetries() {
    SimulatedRun run =
        site.on("vm#1", STATUS, fail())
            .on("app#1", STATUS, fail())
            .on("vm#1", "heal", failTimes(1))
            .execute("heal");

    assertThat(run)
        .succeeded()
        .madeAttempts("vm#1.validation.check_status", 1)
        .ranInOrder("vm#1.preheal", "vm#1.heal", "vm#1.postheal", "app#1.preheal", "app#1.postheal")
        .didNotRun("vm.delete");
    assertThat(noted(run, "vm", "status.ok")).isEqualTo("true");
  }

  private Simulation hostBeyondRepair() {
    return site.on("vm#1", STATUS, fail())
        .on("app#1", STATUS, fail())
        .on("vm#1", "heal", abort())
        .on("app#1", "delete", fail());
  }

  @Test
  void aHostThatFailsToHealIsReinstalledWithItsContents() {
    SimulatedRun run = hostBeyondRepair().execute("heal");

    assertThat(run)
        .succeeded()
        .ranInOrder(
            "vm#1.heal",
            "app#1.heal",
            "lb>app#1.source.unlink",
            "lb>app#1.target.unlink",
            "app#1.delete",
            "vm#1.delete",
            "vm#1.create",
            "app#1.create",
            "lb>app#1.source.establish")
        .ranInOrder("agent#1.delete", "vm#1.delete", "agent#1.create")
        .madeAttempts("app.delete", 1)
        .madeAttempts("lb>app.unlink", 2)
        .madeAttempts("lb>app.establish", 2)
        .didNotRun("vm#1.postheal")
        .leftInState("app", InstanceState.STARTED);
    assertThat(noted(run, "vm", "status.ok")).isEqualTo("true");
  }

  @Test
  void aFailedHealDoesNotCutOffASlowOneElsewhere() {
    SimulatedRun run =
        hostBeyondRepair()
            .on("vm#2", STATUS, fail())
            .on("vm#2", "heal", succeed().taking(Duration.ofMinutes(15)))
            .execute("heal");

    assertThat(run).succeeded().madeAttempts("vm#2.heal", 1).didNotRun("vm#2.delete");
  }

  @Test
  void healSurvivesACrashAfterAnyWrite() {
    Findings findings = hostBeyondRepair().sweep("heal");

    assertThat(findings.baseline()).succeeded().madeAttempts("vm#1.create", 1);
    assertThat(findings.runs()).isGreaterThan(30);
    assertThat(findings.deviations()).isEmpty();
  }

  @Test
  void aFailedUninstallEndsHealWhenFailuresCount() {
    assertThat(hostBeyondRepair().execute("heal", given("{'ignore_failure': false}")))
        .failed()
        .madeAttempts("app#1.delete", 3)
        .didNotRun("vm.delete")
        .didNotRun("agent.create");
  }

  @Test
  void whereAReinstallIsForbiddenHealFailsAsSoonAsOneIsNeeded() {
    Arguments forbidden = given("{'allow_reinstall': false}");
    SimulatedRun early = hostBeyondRepair().on("lb", STATUS, fail()).execute("heal", forbidden);

    assertThat(early).failed().didNotRun("vm.heal").didNotRun("lb.delete");
    assertThat(early.execution().error().orElseThrow())
        .contains("allow_reinstall", first(early, "lb").id());
    assertThat(hostBeyondRepair().execute("heal", forbidden))
        .failed()
        .ranInOrder("vm#1.heal", "app#1.heal")
        .didNotRun("app.delete");
  }

  @Test
  void aForcedReinstallAsksNobody() {
    assertThat(site.execute("heal", naming("agent").withText("force_reinstall", "true")))
        .succeeded()
        .didNotRun("vm.validation.check_status")
        .ranInOrder("app#1.delete", "vm#1.delete", "vm#1.create", "app#1.create")
        .didNotRun("vm#2.delete");
  }

  @Test
  void withoutACheckHealGoesByTheStoredStatus() {
    assertThat(
            site.on("app#2", STATUS, fail())
                .after("check_status")
                .execute("heal", given("{'check_status': false}")))
        .succeeded()
        .didNotRun("app.validation.check_status")
        .madeAttempts("app#2.heal", 1)
        .didNotRun("app#1.heal");
  }

  @Test
  void checkStatusStoresEveryVerdictAndFailsIfOneIsBad() {
    SimulatedRun run =
        site.on("vm#1", STATUS, fail())
            .on("app", STATUS, returning(Value.of("fine")))
            .execute("check_status");

    assertThat(run).failed().madeAttempts("vm#1.validation.check_status", 1).keptEveryPromise();
    assertThat(noted(run, "vm", "status.ok")).isEqualTo("false");
    assertThat(noted(run, "vm", "status.result")).contains("scripted failure");
    assertThat(noted(run, "app", "status.result")).isEqualTo("fine");
    assertThat(noted(run, "agent", "status")).isEqualTo("absent");
  }

  @ParameterizedTest
  @ValueSource(strings = {"check_status", "check_drift", "heal"})
  void aCheckThatFindsNothingNewJournalsOnlyItsAttempts(String workflow) {
    SimulatedRun run = site.after(workflow).after(workflow).execute(workflow);

    assertThat(run).succeeded().keptEveryPromise();
    List<String> types = new ArrayList<>();
    run.audit()
        .events(
            EventFilter.ALL,
            event -> {
              if (event.row().type().equals("execution-started")) {
                types.clear();
              }
              types.add(event.row().type());
            });
    assertThat(types).contains("operation-succeeded");
    types.removeAll(List.of("operation-started", "operation-succeeded", "target-answered"));
    assertThat(types)
        .containsExactly("execution-started", "phase-started", "execution-ended", "sealed");
  }

  @Test
  void aCheckStoresWhatHasChangedSinceTheChecksBeforeIt() {
    SimulatedRun settled = site.after("check_status").execute("check_status");
    SimulatedRun run = site.following(settled).on("vm#1", STATUS, fail()).execute("check_status");

    assertThat(noted(run, "vm", "status.ok")).isEqualTo("false");
    assertThat(noted(run, "vm", "previous_status.ok")).isEqualTo("true");
  }

  @Test
  void aCheckThatWasHeldBackStoresNothing() {
    SimulatedRun run =
        site.on("vm#1", STATUS, fail())
            .execute("check_status", given("{'run_by_dependency_order': true}"));

    assertThat(run)
        .failed()
        .didNotRun("app#1.validation.check_status")
        .madeAttempts("app#2.validation.check_status", 1);
    assertThat(noted(run, "app", "status")).isEqualTo("absent");
  }

  @Test
  void driftIsStoredWithTheInstanceThatFoundItAndIsNoFailure() {
    SimulatedRun run =
        site.on("vm#1", "check_drift", returning(EngineFixture.json("{'ram': 2}")))
            .on("lb>app#1", "target.check_drift", returning(Value.of("port")))
            .execute("check_drift");
    String lb = first(run, "lb").id();

    assertThat(run)
        .succeeded()
        .ranInOrder("vm#1.check_drift", "app#1.check_drift", "lb>app.check_drift");
    assertThat(noted(run, "vm", "configuration_drift.result.ram")).isEqualTo("2");
    assertThat(noted(run, "app", "configuration_drift.result")).isEqualTo("null");
    assertThat(noted(run, "app", "target_relationships_configuration_drift." + lb + ".result"))
        .isEqualTo("port");
    assertThat(noted(run, "lb", "source_relationships_configuration_drift"))
        .contains(first(run, "app").id());
    assertThat(run.history().lines().filter(line -> line.contains("found drift"))).hasSize(2);
  }

  @Test
  void aFailedDriftCheckOfOneLinkIsRetriedAndLeavesTheOthersToRun() {
    assertThat(site.on("lb>app#1", "source.check_drift", fail()).execute("check_drift"))
        .failed()
        .madeAttempts("lb>app.check_drift", 6);
  }

  @Test
  void aHealThatFailedIsNotResumed() {
    SimulatedRun run =
        site.on("vm", STATUS, Script.doing(call -> Outcome.aborted("unwell")))
            .on("vm", "heal", Script.doing(call -> Outcome.aborted("beyond repair")))
            .resuming()
            .execute("heal", given("{\"allow_reinstall\": false}"));
    assertThat(run.execution().status()).isEqualTo(ExecutionStatus.FAILED);
    assertThat(run.attempts("vm#1", "heal")).hasSize(1);
    run.audit().rows(row -> assertThat(row.type()).isNotEqualTo("execution-resumed"));
  }

  /** The payloads of the events of this type, in the whole history. */
  private static List<String> changes(SimulatedRun run, String type) {
    List<String> found = new ArrayList<>();
    run.audit()
        .events(
            EventFilter.ALL,
            event -> {
              if (event.row().type().equals(type)) {
                Value.Dict payload = (Value.Dict) ValueJson.parse(event.row().payload());
                found.add(
                    payload.get("before").orElseThrow().display()
                        + ">"
                        + payload.get("after").orElseThrow().display());
              }
            });
    return found;
  }

  @Test
  void anEventTellsOfEachChangeOfWhoIsUnavailable() {
    SimulatedRun one =
        site.on("vm#1", STATUS, fail()).after("check_status").execute("check_status");
    SimulatedRun other = site.following(one).on("vm#2", STATUS, fail()).execute("check_status");
    SimulatedRun healed = site.following(other).on("vm#2", STATUS, fail()).execute("heal");

    assertThat(healed).succeeded().keptEveryPromise();
    assertThat(changes(healed, "health-changed")).containsExactly("0>1", "1>1", "1>0");
    assertThat(changes(healed, "drift-changed")).isEmpty();
    assertThat(healed.audit().verify(Optional.empty()).fault()).isEmpty();
  }

  private static final Script DRIFT = returning(Value.of("ram"));

  private static List<String> verdicts(SimulatedRun run) {
    return run.instances().stream()
        .filter(each -> each.health().isUnavailable() || each.health().hasDrifted())
        .map(each -> each.nodeId() + "#" + each.index())
        .toList();
  }

  /** The workflows of the whole history, less the install. */
  private static List<String> started(SimulatedRun run) {
    List<String> found = new ArrayList<>();
    run.audit()
        .events(
            EventFilter.ALL,
            event -> {
              if (event.row().type().equals("execution-started")) {
                found.add(
                    ValuePath.parse("order.workflow_id")
                        .find(ValueJson.parse(event.row().payload()))
                        .orElseThrow()
                        .display());
              }
            });
    return found.subList(1, found.size());
  }

  private SimulatedRun unwell() {
    return site.on("vm#1", STATUS, fail())
        .on("app#2", "check_drift", DRIFT)
        .after("check_status")
        .execute("check_drift");
  }

  @ParameterizedTest
  @ValueSource(strings = {"reinstall", "uninstall"})
  void verdictsHoldUntilTheirInstancesAreTakenDown(String repair) {
    SimulatedRun before = unwell();
    assertThat(verdicts(before)).containsExactlyInAnyOrder("vm#1", "app#2");

    SimulatedRun repaired = site.following(before).execute(repair);
    SimulatedRun run =
        repair.equals("uninstall") ? site.following(repaired).execute("install") : repaired;

    assertThat(run).succeeded().keptEveryPromise();
    assertThat(verdicts(run)).isEmpty();
    assertThat(changes(run, "health-changed")).containsExactly("0>1", "1>0");
    assertThat(changes(run, "drift-changed")).containsExactly("0>1", "1>0");
  }

  @Test
  void aReinstallThatFailsLeavesItsInstanceUnavailable() {
    SimulatedRun run =
        site.on("lb", "create", abort()).execute("reinstall", given("{'node_ids': ['lb']}"));

    assertThat(run).failed();
    assertThat(verdicts(run)).containsExactly("lb#1");
  }

  @Test
  void driftInARelationshipGoesWithItsOtherEnd() {
    SimulatedRun found = site.on("lb>app#1", "target.check_drift", DRIFT).execute("check_drift");
    assertThat(verdicts(found)).containsExactly("app#1");

    SimulatedRun run = site.following(found).execute("reinstall", given("{'node_ids': ['lb']}"));

    assertThat(run).succeeded().keptEveryPromise().didNotRun("app.delete");
    assertThat(verdicts(run)).isEmpty();
  }

  @Test
  void driftThatAnUpdateDoesNotMendGetsNoSecondOneUntilItWasSeenGone() {
    Arguments mend = given("{'mend': true}");
    SimulatedRun once = site.on("app#2", "check_drift", DRIFT).execute("check_drift", mend);
    SimulatedRun twice =
        site.following(once).on("app#2", "check_drift", DRIFT).execute("check_drift", mend);

    assertThat(started(twice))
        .containsExactly("check_drift", "update", "check_drift", "check_drift");
    assertThat(twice.history()).contains("No update is started");
    assertThat(verdicts(twice)).containsExactly("app#2");

    SimulatedRun gone = site.following(twice).execute("check_drift", mend);
    SimulatedRun again =
        site.following(gone).on("app#2", "check_drift", DRIFT).execute("check_drift", mend);

    assertThat(started(again)).filteredOn("update"::equals).hasSize(2);
    assertThat(again.audit().verify(Optional.empty()).fault()).isEmpty();
  }

  @Test
  void aCheckStartsNoUpdateThatWouldCarryOnWithAFailedOne() {
    SimulatedRun failed =
        site.on("lb", "create", abort()).execute("reinstall", given("{'node_ids': ['lb']}"));
    SimulatedRun run =
        site.following(failed)
            .on("app#2", "check_drift", DRIFT)
            .execute("check_drift", given("{'mend': true}"));

    assertThat(started(run)).containsExactly("reinstall", "check_drift");
  }

  @Test
  void whatAnUpdatesOwnChecksFindHoldsIfItRepairsNothing() {
    SimulatedRun run =
        site.on("app#2", "check_drift", DRIFT).execute("update", given("{'skip_reinstall': true}"));

    assertThat(run).succeeded().keptEveryPromise();
    assertThat(verdicts(run)).containsExactly("app#2");
  }

  @Test
  void theCheckOfAReinstalledInstanceIsItsVerdict() {
    Simulation drifted = site.on("app#2", "check_drift", DRIFT);
    SimulatedRun failed = drifted.on("app#2", STATUS, fail()).execute("update");
    assertThat(failed).failed();
    assertThat(verdicts(failed)).containsExactly("app#2");

    SimulatedRun run = site.following(failed).execute("update");

    assertThat(run).succeeded().keptEveryPromise();
    assertThat(verdicts(run)).isEmpty();
    assertThat(run.instances())
        .filteredOn(each -> each.health().status() == InstanceHealth.Status.HEALTHY)
        .extracting(NodeInstanceInfo::nodeId)
        .containsExactly("app");
  }

  @Test
  void aStoppedInstanceIsNoLongerHealthy() {
    SimulatedRun run = site.after("check_status").execute("stop", given("{'node_ids': ['app']}"));

    assertThat(first(run, "app").health().status()).isEqualTo(InstanceHealth.Status.UNKNOWN);
    assertThat(first(run, "vm").health().status()).isEqualTo(InstanceHealth.Status.HEALTHY);
  }
}
