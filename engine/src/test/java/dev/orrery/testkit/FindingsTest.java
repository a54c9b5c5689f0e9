package dev.orrery.testkit;

import static dev.orrery.testkit.RunAssert.assertThat;
import static dev.orrery.testkit.Script.abort;
import static dev.orrery.testkit.Script.doing;
import static dev.orrery.testkit.Script.failTimes;
import static dev.orrery.testkit.Script.succeed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.EngineFixture;
import dev.orrery.spi.plugin.Outcome;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Searches over many seeds, and sweeps of crashes. */
class FindingsTest {
  private static final Simulator SIMULATOR = new Simulator();
  private static final Simulation SHOP =
      Simulation.of(Path.of("../examples/shop/blueprint.yaml")).using(SIMULATOR);

  private static final String RACE =
      """
      node_templates:
        db:
          type: cloudify.nodes.Root
          interfaces: {cloudify.interfaces.lifecycle: {create: test.op}}
        web:
          type: cloudify.nodes.Root
          interfaces:
            cloudify.interfaces.lifecycle:
              create: test.op
              start: {implementation: test.op, inputs: {url: {concat: [x, {get_attribute: [db, ip]}]}}}
          relationships: [%s]
      outputs:
        seen: {value: {get_attribute: [web, seen]}}
      """;

  @TempDir Path folder;

  @AfterAll
  static void close() {
    SIMULATOR.close();
  }

  private Simulation of(String blueprint) {
    return Simulation.of(EngineFixture.bundle(folder, blueprint)).using(SIMULATOR);
  }

  private Simulation race(String relationship) {
    return of(RACE.formatted(relationship))
        .on("db", "create", succeed().setting("ip", Value.of("10.0.0.1")))
        .on("web", "create", succeed().taking(Duration.ofMillis(1200)))
        .on(
            "web",
            "start",
            succeed().setting("seen", EngineFixture.json("{'get_attribute': ['db', 'ip']}")));
  }

  @Test
  void searchesRaiseNoAlarmAboutSlowBranchesBesideAFailure() {
    Simulation simulation =
        race("")
            .usualDuration(Duration.ofDays(30))
            .on("db", "create", abort().taking(Duration.ZERO))
            .on("web", "create", succeed().taking(Duration.ofMinutes(9)))
            .on("web", "start", succeed().setting("seen", Value.of(1)));

    assertThat(simulation.explore("install", 5).deviations()).isEmpty();
    assertThat(simulation.sweep("install").deviations()).isEmpty();
  }

  @Test
  void everyRunHasTheRealGraceAfterAFailure() {
    Simulation simulation =
        race("")
            .on("db", "create", abort())
            .on("web", "create", succeed().taking(Duration.ofHours(2)));

    assertThat(simulation.execute("install")).didNotRun("web.start");
    assertThat(simulation.onlyFaults("none").execute("install")).didNotRun("web.start");
    assertThat(simulation.explore("install", 3).baseline()).didNotRun("web.start");
  }

  @Test
  void anUnorderedReadIsFollowedThroughAnotherNodesProperty() {
    Simulation simulation =
        of(
            """
            node_types:
              Settings: {derived_from: cloudify.nodes.Root, properties: {url: {}}}
            node_templates:
              db:
                type: cloudify.nodes.Root
                interfaces: {cloudify.interfaces.lifecycle: {create: test.op}}
              settings: {type: Settings, properties: {url: {get_attribute: [db, ip]}}}
              web:
                type: cloudify.nodes.Root
                interfaces:
                  cloudify.interfaces.lifecycle:
                    start: {implementation: test.op, inputs: {url: {get_attribute: [settings, url]}}}
            """);

    assertThat(simulation.execute("install").unorderedReads())
        .containsExactly(new UnorderedRead("web.start", "web", "db"));
  }

  @Test
  void manySeedsShowUpAMissingRelationship() {
    Findings findings = race("").explore("install", 30);

    assertThat(findings.baseline().unorderedReads())
        .containsExactly(new UnorderedRead("web.start", "web", "db"));
    Findings.Deviation first = findings.deviations().get(0);
    assertThat(first.problems()).containsExactly("the output seen is null, not \"10.0.0.1\"");
    assertThat(race("").seed(first.seed()).withRandomFaults().execute("install"))
        .hasOutput("seen", Value.none());
  }

  @Test
  void aMissingRelationshipIsShrunkToOneFaultThatRepeatsIt() {
    Simulation simulation = race("").requiringSameResults();

    SimulationFailure failure =
        assertThrows(SimulationFailure.class, () -> simulation.explore("install", 30));

    assertThat(failure.faults()).hasSize(1);
    assertThatThrownBy(
            () ->
                simulation.seed(failure.seed()).onlyFaults(failure.onlyFaults()).execute("install"))
        .hasMessageContaining("the output seen is null");
  }

  @Test
  void severalThreadsFindWhatOneDoes() {
    Findings alone = race("").explore("install", 100);
    Findings shared = race("").threads(2).explore("install", 100);
    Simulation strict = race("").requiringSameResults();

    assertThat(shared.runs()).isEqualTo(100);
    assertThat(shared.deviations()).isNotEmpty().isEqualTo(alone.deviations());
    assertThatThrownBy(() -> strict.threads(2).explore("install", 100))
        .hasMessage(
            assertThrows(SimulationFailure.class, () -> strict.explore("install", 100))
                .getMessage());
  }

  @Test
  void severalThreadsCrashAfterEachWriteOnce() {
    List<List<String>> crashes = new CopyOnWriteArrayList<>();
    Findings findings =
        SHOP.threads(2)
            .on("database", "start", failTimes(45).thenSucceed())
            .atEnd("noted", run -> crashes.add(run.faults()))
            .sweep("install");

    assertThat(findings.runs()).isEqualTo(findings.baseline().writes()).isGreaterThan(100);
    assertThat(crashes).doesNotHaveDuplicates().hasSize(1 + findings.runs());
  }

  @Test
  void withTheRelationshipEverySeedAgrees() {
    Findings findings =
        race("{type: cloudify.relationships.depends_on, target: db}").explore("install", 30);

    assertThat(findings.runs()).isEqualTo(30);
    assertThat(findings.deviations()).isEmpty();
    assertThat(findings.baseline().unorderedReads()).isEmpty();
  }

  @Test
  void theSweepCrashesAfterEveryWriteAndFindsNothingInASoundBlueprint() {
    Findings findings = SHOP.on("database", "start", failTimes(1).thenSucceed()).sweep("install");

    assertThat(findings.runs()).isEqualTo(findings.baseline().writes()).isGreaterThan(15);
    assertThat(findings.deviations()).isEmpty();
  }

  @Test
  void theSweepCatchesAStepThatIsNotSafeToRepeat() {
    Script broken =
        doing(
            call -> {
              EngineFixture.raise(EngineFixture.own(call), "servers");
              call.checkpoint();
              return Outcome.done();
            });

    Findings findings = SHOP.on("database", "create", broken).sweep("install");

    assertThat(findings.deviations()).hasSize(1);
    Findings.Deviation found = findings.deviations().get(0);
    assertThat(found.problems()).containsExactly("database#1's servers is 2, not 1");
    assertThat(
            SHOP.on("database", "create", broken)
                .crashAfterWrite(found.crashedAfterWrite().orElseThrow())
                .execute("install"))
        .leftRuntimeProperty("database", "servers", Value.of(2));
  }

  @Test
  void theSweepCatchesAStepThatTripsOverItsOwnEarlierWork() {
    Script broken =
        doing(
            call ->
                call.followsInterruption() ? Outcome.aborted("it exists already") : Outcome.done());

    Findings findings = SHOP.on("database", "create", broken).sweep("install");

    assertThat(findings.deviations().get(0).problems())
        .anySatisfy(
            problem ->
                assertThat(problem)
                    .startsWith("the execution is failed, not terminated: ")
                    .contains("it exists already"));
  }
}
