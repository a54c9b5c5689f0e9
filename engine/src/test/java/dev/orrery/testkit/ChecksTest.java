package dev.orrery.testkit;

import static dev.orrery.testkit.Script.doing;
import static dev.orrery.testkit.Script.failTimes;
import static dev.orrery.testkit.Script.succeed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.orrery.api.InstanceState;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.EngineFixture;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.Plugin;
import dev.orrery.testkit.junit.SimulatorExtension;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Users' invariants, fake worlds, and the shrinking of what they find. */
@ExtendWith(SimulatorExtension.class)
class ChecksTest {
  private static final FakeWorld<List<String>> SERVERS =
      FakeWorld.of(ArrayList::new, ArrayList::new);
  private static final Script CREATE =
      doing(
          SERVERS,
          (servers, call) -> {
            servers.add(call.idempotencyKey());
            return Outcome.done();
          });
  private static final Script CREATE_ONCE =
      doing(
          SERVERS,
          (servers, call) -> {
            servers.remove(call.idempotencyKey());
            servers.add(call.idempotencyKey());
            return Outcome.done();
          });

  private final Simulation shop;

  ChecksTest(Simulator simulator) {
    shop = Simulation.of(Path.of("../examples/shop/blueprint.yaml")).using(simulator);
  }

  @Test
  void anInvariantSeesEveryWriteOfTheExecutionAndNoneBeforeIt() {
    List<Integer> seen = new ArrayList<>();
    SimulatedRun run =
        shop.after("install")
            .crashAfterWrite(4)
            .invariant("seen", now -> seen.add(now.write()))
            .execute("uninstall");

    assertThat(seen.stream().distinct().toList())
        .isEqualTo(IntStream.rangeClosed(1, run.writes()).boxed().toList());
  }

  @Test
  void aFailureNamesTheMomentAndDropsFaultsThatItDoesNotNeed() {
    Simulation simulation =
        shop.after("install")
            .seed(3)
            .withRandomFaults()
            .crashAfterWrite(2)
            .invariant("one web serves", now -> now.inService("web") > 0);

    SimulationFailure failure =
        assertThrows(SimulationFailure.class, () -> simulation.execute("stop"));

    assertThat(failure.faults()).isEmpty();
    assertThat(failure.faultsAtFirst()).isGreaterThan(1);
    assertThat(failure)
        .hasMessageContainingAll(
            "'one web serves' failed",
            "seed:   3",
            "after write " + failure.write(),
            ".seed(3).onlyFaults(\"none\").execute(\"stop\")");
  }

  @Test
  void anInstanceIsOutOfServiceFromItsStopToItsStartWhateverItsStateSays() {
    List<Integer> serving = new ArrayList<>();
    shop.after("install")
        .invariant("counted", now -> serving.add(now.inService("web")))
        .invariant("no state changes", now -> now.count("web", InstanceState.STARTED) == 2)
        .execute("restart");

    assertThat(serving).startsWith(2).contains(0).endsWith(2);
  }

  @Test
  void anInvariantSeesWhatIsUndoneBeforeTheNextWrite() {
    Simulation simulation = shop.on("database", "create", CREATE);
    List<Integer> firstSeenAt = new ArrayList<>();
    simulation
        .invariant(
            "seen",
            now -> now.world(SERVERS).isEmpty() || firstSeenAt.add((int) now.elapsed().toSeconds()))
        .execute("install");

    assertThat(firstSeenAt).startsWith(0);
  }

  @Test
  void noInvariantIsCheckedInAnEarlierWorkflowThatTouchesAWorld() {
    SimulatedRun run =
        shop.on("web", "create", CREATE)
            .after("install")
            .invariant("all serve", now -> now.inService("web") == 2)
            .execute("check_status");

    assertThat(run.world(SERVERS)).hasSize(2);
  }

  @Test
  void whatAnEarlierWorkflowStoppedIsOutOfService() {
    Simulation stopped =
        shop.after("install")
            .after("stop")
            .invariant("one serves", now -> now.inService("web") > 0);

    assertThat(assertThrows(SimulationFailure.class, () -> stopped.execute("start")).write())
        .isOne();
    assertThat(stopped.after("start").execute("check_status").violations()).isEmpty();
  }

  @Test
  void theSweepFindsACreateThatDoubles() {
    Simulation simulation = shop.invariant("one database", now -> now.world(SERVERS).size() <= 1);
    Simulation doubling = simulation.on("database", "create", CREATE);

    SimulationFailure failure =
        assertThrows(SimulationFailure.class, () -> doubling.sweep("install"));

    assertThat(failure.faults()).containsExactly("crash during attempt 1 of database#1.create");
    assertThat(failure.run().world(SERVERS)).hasSize(2);
    assertThatThrownBy(() -> doubling.onlyFaults(failure.onlyFaults()).execute("install"))
        .hasMessage(failure.getMessage());
    Findings sound = simulation.on("database", "create", CREATE_ONCE).sweep("install");
    assertThat(sound.deviations()).isEmpty();
    assertThat(sound.runs()).isEqualTo(sound.baseline().writes() + 1);
  }

  @Test
  void eachRunHasItsOwnWorldWhichEarlierWorkflowsHaveChanged() {
    Simulation simulation =
        shop.on("web", "create", CREATE_ONCE)
            .on(
                "web",
                "stop",
                doing(SERVERS, (servers, call) -> Outcome.done(Value.of(servers.remove(0)))));
    Simulation stopping = simulation.atEnd("none is left", run -> run.world(SERVERS).isEmpty());
    SimulatedRun installed = simulation.execute("install");

    assertThat(stopping.after("install").explore("stop", 5).deviations()).isEmpty();
    assertThat(stopping.following(installed).explore("stop", 5).deviations()).isEmpty();
    assertThat(installed.world(SERVERS)).hasSize(2);
  }

  @Test
  void seedsAreShrunkToTheFaultThatMatters() {
    Simulation simulation =
        shop.atEnd(
            "the database starts at once", run -> run.attempts("database", "start").size() == 1);

    SimulationFailure failure =
        assertThrows(SimulationFailure.class, () -> simulation.explore("install", 100));

    assertThat(failure.faults()).containsExactly("fail attempt 1 of database#1.start");
    assertThat(failure.faultsAtFirst()).isGreaterThan(5);
  }

  @Test
  void aRunThatIsGivenAnothersFaultsIsTheSameRun() {
    for (int seed = 0; seed < 10; seed++) {
      Simulation simulation =
          shop.seed(seed)
              .on("web", "start", failTimes(1))
              .crashAfter("database", "create")
              .crashDuring("web#2", "create");
      SimulatedRun random = simulation.withRandomFaults().execute("install");
      SimulatedRun given =
          simulation.onlyFaults(String.join("; ", random.faults())).execute("install");

      assertThat(given.faults()).isEqualTo(random.faults());
      assertThat(EngineFixture.rowsOf(given.audit()))
          .isEqualTo(EngineFixture.rowsOf(random.audit()));
    }
  }

  @Test
  void aSweepFromCheckpointsGivesTheRunsThatCrashFromTheStart() {
    Simulation simulation =
        shop.seed(5).withRandomFaults().on("web", "create", CREATE).crashAfterWrite(9);
    List<SimulatedRun> swept = new ArrayList<>();
    simulation.atEnd("kept", swept::add).sweep("install");

    assertThat(swept).hasSizeGreaterThan(20);
    for (SimulatedRun each : swept) {
      SimulatedRun whole =
          simulation.onlyFaults(String.join("; ", each.faults())).execute("install");
      assertThat(EngineFixture.rowsOf(whole.audit()))
          .as("%s", each.faults())
          .isEqualTo(EngineFixture.rowsOf(each.audit()));
      assertThat(whole.world(SERVERS)).isEqualTo(each.world(SERVERS));
    }
  }

  @Test
  void anAssertionInAScriptIsAFailureToo() {
    Script strict =
        doing(
            call -> {
              assertThat(call.followsInterruption()).as("it runs again").isFalse();
              return Outcome.done();
            });

    assertThatThrownBy(() -> shop.on("database", "create", strict).sweep("install"))
        .isInstanceOf(SimulationFailure.class)
        .hasMessageContainingAll(
            "the script of database.create", "it runs again", "crash after write");
  }

  @Test
  void aPluginActsOnTheRunsWorld() {
    SimulatedRun run = shop.plugin(SERVERS, Recording::new).execute("install");

    assertThat(run.world(SERVERS))
        .startsWith("database.create")
        .hasSize(run.timeline().attempts().size());
  }

  private record Recording(List<String> tasks) implements Plugin {
    @Override
    public String name() {
      return "shop";
    }

    @Override
    public Outcome run(Invocation invocation) {
      tasks.add(invocation.task());
      return Outcome.done();
    }
  }

  @Test
  void mistakesInATestAreRefusedByName() {
    assertThatThrownBy(
            () ->
                shop.invariant("few", now -> now.instancesOf("wbe").size() < 3).execute("install"))
        .isInstanceOf(Refusal.class)
        .hasMessageContainingAll("'wbe'", "database, web");
    assertThatThrownBy(
            () ->
                shop.atEnd("ran", run -> run.attempts("web", "strat").isEmpty()).execute("install"))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("web.strat");
    assertThatThrownBy(() -> shop.onlyFaults("crash after write 3; drop it"))
        .hasMessageContaining("'drop it' is not a fault");
    FakeWorld<List<String>> shared = FakeWorld.of(ArrayList::new, same -> same);
    assertThatThrownBy(
            () -> shop.invariant("any", now -> now.world(shared).isEmpty()).sweep("install"))
        .isInstanceOf(Refusal.class)
        .hasMessageContaining("must give a new object");
    assertThat(
            shop.on("web", "create", succeed())
                .onlyFaults("fail attempt 1 of web#9.create")
                .execute("install")
                .warnings())
        .containsExactly("the moment for the fault 'fail attempt 1 of web#9.create' never came");
  }
}
