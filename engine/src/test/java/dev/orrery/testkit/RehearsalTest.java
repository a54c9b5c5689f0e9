package dev.orrery.testkit;

import static dev.orrery.testkit.ResourceCheckTest.given;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.api.Arguments;
import dev.orrery.api.audit.Attempt;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.testkit.junit.SimulatorExtension;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What a copy of a deployment knows from its history. */
@ExtendWith(SimulatorExtension.class)
class RehearsalTest {
  private final Simulator simulator;
  private final Simulation farm;

  RehearsalTest(Simulator simulator) {
    this.simulator = simulator;
    farm = Simulation.of(ResourceCheckTest.FARM).using(simulator);
  }

  private Simulation copyAfter(SimulatedRun run) {
    return Simulation.rehearsing(run.audit()).using(simulator).checkingResources();
  }

  private static List<String> operationsOf(SimulatedRun run) {
    return run.timeline().attempts().stream()
        .map(each -> each.operation().toString().replaceAll("_\\w{6}\\b(?! on)", ""))
        .toList();
  }

  private static Duration timeOf(SimulatedRun run, String who, String operation) {
    Attempt attempt = run.attempts(who, operation).get(0);
    return Duration.between(attempt.startedAt(), attempt.endedAt().orElseThrow());
  }

  @Test
  void aCheckFailsAsItLastDidUntilItsInstanceIsMended() {
    Simulation broken = farm.after("install").on("vm", "validation.check_status", Script.abort());
    SimulatedRun checked = broken.execute("check_status");
    Simulation copy = copyAfter(checked);

    SimulatedRun healed = copy.execute("heal");

    assertThat(operationsOf(healed))
        .contains("create on vm")
        .isEqualTo(operationsOf(broken.following(checked).execute("heal")));
    assertThat(healed.historyUse().orElseThrow().badVerdicts()).hasSize(1);
    assertThat(copy.after("check_status").execute("check_status").execution().error())
        .isEqualTo(checked.execution().error());
    assertThat(copy.following(healed).execute("check_status").execution().error()).isEmpty();
    assertThat(copy.after("restart").execute("check_status").execution().error()).isEmpty();
    assertThat(
            copy.crashAfter("vm", "create")
                .execute("reinstall", given("{'max_unavailable': '1'}"))
                .execution()
                .error())
        .isEmpty();
    assertThat(
            operationsOf(
                copy.on("vm", "validation.check_status", Script.succeed()).execute("heal")))
        .hasSize(1);
  }

  @Test
  void driftOfAnInstanceAndOfALinkStaysUntilEachIsUpdated() {
    Script drifted = Script.returning(Value.of("other"));
    Simulation copy =
        copyAfter(farm.after("install").on("app", "check_drift", drifted).execute("check_drift"));

    SimulatedRun updated = copy.execute("update");

    assertThat(operationsOf(updated)).contains("update on app", "update (target) on app -> vm");
    assertThat(updated.historyUse().orElseThrow().badVerdicts()).hasSize(2);
    assertThat(copy.execute("check_drift", given("{'mend': true}")).historyUse())
        .hasValueSatisfying(use -> assertThat(use.timedByHistory()).isEqualTo(2));
    assertThat(copy.following(updated).execute("check_drift").instances())
        .noneMatch(each -> each.health().hasDrifted());
    assertThat(copy.after("reinstall").execute("check_drift").instances())
        .noneMatch(each -> each.health().hasDrifted());
  }

  @Test
  void anOperationTakesTheMedianOfItsInstanceOrElseOfItsNode() {
    SimulatedRun run =
        farm.on("vm", "create", Script.succeed().taking(ofMinutes(2))).execute("install");
    for (int minutes : List.of(60, 3)) {
      run =
          farm.following(run)
              .on("vm", "create", Script.succeed().taking(ofMinutes(minutes)))
              .execute("reinstall");
    }
    Simulation copy = copyAfter(run);
    Arguments oneMore = given("{'scalable_entity_name': 'vm'}");

    assertThat(timeOf(copy.execute("reinstall"), "vm", "create")).isEqualTo(ofMinutes(3));
    assertThat(timeOf(copy.execute("scale", oneMore), "vm#2", "create")).isEqualTo(ofMinutes(3));
    assertThat(timeOf(copy.usualDuration(ofSeconds(2)).execute("reinstall"), "vm", "create"))
        .isEqualTo(ofSeconds(2));
    assertThat(
            copy.on("vm", "create", Script.succeed().taking(ofSeconds(5)))
                .execute("reinstall", given("{'max_unavailable': '1'}"))
                .historyUse())
        .contains(new HistoryUse(List.of(), 7, 1, 1));
    assertThat(run.historyUse()).isEmpty();
  }

  @Test
  void waitingByRetriesCountsButNeverRunsIntoATimeOut() {
    Script polling = Script.answering(Outcome.retry("not yet", ofMinutes(5))).times(3);
    Simulation slow = farm.on("vm", "create", polling).on("vm", "start", polling);

    SimulatedRun run = copyAfter(slow.execute("install")).execute("reinstall");

    assertThat(run.execution().error()).isEmpty();
    assertThat(timeOf(run, "vm", "create")).isEqualTo(ofMinutes(15).plusSeconds(4));
    assertThat(timeOf(run, "vm", "start")).isBetween(ofMinutes(9), ofMinutes(10));
  }

  @Test
  void aNewInstanceGetsThePropertiesThatItsNodesInstallHasWritten() {
    Simulation writing =
        farm.on("vm", "create", Script.succeed().setting("net.ip", Value.of("10.0.0.1")));
    Simulation copy = copyAfter(writing.execute("install"));

    assertThat(copy.execute("scale", given("{'scalable_entity_name': 'vm'}")).instances())
        .filteredOn(each -> each.nodeId().equals("vm"))
        .extracting(each -> ValueJson.write(each.runtimeProperties()))
        .hasSize(2)
        .allMatch(json -> json.contains("10.0.0.1"));
  }
}
