package dev.orrery.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.InstanceState;
import dev.orrery.api.Refusal;
import dev.orrery.api.audit.EventFilter;
import dev.orrery.engine.EngineFixture;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Random sequences of workflows on random topologies. {@code -Dcases=N} runs more of them, {@code
 * -Dsweeps=N} sweeps more, and {@code -DfirstCase=N} draws others. {@code -Dminutes=N} limits the
 * time that each kind takes.
 */
class RandomCasesTest {
  private static final int CASES = Integer.getInteger("cases", 50);
  private static final int SWEEPS = Integer.getInteger("sweeps", 5);
  private static final int FIRST = Integer.getInteger("firstCase", 0);
  private static final Duration LIMIT =
      Duration.ofMinutes(Integer.getInteger("minutes", Integer.MAX_VALUE));
  private static final int TURNS = 5;

  /** A sweep's time grows with the square of the writes. */
  private static final int LONGEST_SWEEP = 100;

  private Simulator simulator = new Simulator();

  @TempDir Path folder;

  /** One execution of a case, and how it ends with no fault, crash or cancel. */
  private record Moment(
      RandomCase drawn,
      Simulation simulation,
      RandomSequence.Turn turn,
      SimulatedRun calm,
      String what) {
    SimulatedRun run(Simulation variant) {
      SimulatedRun run = variant.execute(turn.workflow(), turn.parameters());
      assertThat(run.violations()).as(what).isEmpty();
      assertThat(run.liveState()).as(what).isEqualTo(run.replayedState());
      assertThat(run.execution().status().hasEnded()).as(what).isTrue();
      assertThat(run.execution().error().orElse("")).as(what).doesNotContain("broke:");
      assertThat(forgotten(run)).as("live, yet not listed, in " + what).isEmpty();
      // Where a cancel falls among parallel work is a matter of chance, and so is a conflict.
      if (turn.cancel().isEmpty() && conflicts(calm) + conflicts(run) == 0) {
        assertThat(RunComparison.inFinalState(calm, run)).as(what).isEmpty();
      }
      return run;
    }
  }

  @AfterEach
  void close() {
    simulator.close();
  }

  @Test
  void faultsAndCrashesChangeNoResultAndOneSeedGivesOneHistory() {
    AtomicLong runs = new AtomicLong();
    AtomicLong crashed = new AtomicLong();
    Set<String> workflows = new TreeSet<>();
    Set<ExecutionStatus> statuses = new TreeSet<>();
    SeedRange seeds = new SeedRange(FIRST, CASES, LIMIT);
    playEach(
        seeds,
        5,
        moment -> {
          Simulation troubled =
              moment.drawn().troubled(moment.simulation(), moment.calm().writes());
          SimulatedRun run = moment.run(troubled);
          assertThat(
                  EngineFixture.rowsOf(
                      troubled
                          .execute(moment.turn().workflow(), moment.turn().parameters())
                          .audit()))
              .as(moment.what())
              .isEqualTo(EngineFixture.rowsOf(run.audit()));
          runs.incrementAndGet();
          crashed.addAndGet(run.crashes() > 0 ? 1 : 0);
          workflows.add(run.execution().workflowId());
          statuses.add(run.execution().status());
          return run;
        });

    System.out.printf(
        Locale.ROOT,
        "%,d executions had faults, and %,d of them crashes%n",
        runs.get(),
        crashed.get());
    assertThat(crashed).hasValueGreaterThan(runs.get() / 4);
    assertThat(workflows).contains("scale", "heal", "update", "rollback");
    assertThat(statuses)
        .contains(ExecutionStatus.TERMINATED, ExecutionStatus.FAILED, ExecutionStatus.CANCELLED);
  }

  @Test
  void aCrashAfterAnyWriteChangesNoResult() {
    AtomicInteger crashes = new AtomicInteger();
    SeedRange seeds = new SeedRange(FIRST, SWEEPS, LIMIT);
    playEach(
        seeds,
        3,
        moment -> {
          SimulatedRun whole = moment.run(moment.simulation());
          for (int write = 1; write <= whole.writes() && whole.writes() <= LONGEST_SWEEP; write++) {
            assertThat(moment.run(moment.simulation().crashAfterWrite(write)).crashes()).isOne();
            crashes.incrementAndGet();
          }
          return whole;
        });
    assertThat(crashes).hasValueGreaterThan(10 * seeds.tried());
  }

  @Test
  void aHistoryDoesNotDependOnWhatItsSimulatorRanBefore() {
    RandomCase drawn = new RandomCase(FIRST, 6);
    Simulation simulation = drawn.troubled(drawn.calm(folder), 20);
    simulation.using(simulator).seed(1).execute("install");

    assertThat(EngineFixture.rowsOf(simulation.using(simulator).execute("install").audit()))
        .isEqualTo(EngineFixture.rowsOf(simulation.execute("install").audit()));
  }

  private void playEach(SeedRange seeds, int mostNodes, Function<Moment, SimulatedRun> trial) {
    List<Integer> failed =
        seeds.tryEach(
            seed -> {
              try {
                play(seed, mostNodes, trial);
              } catch (RuntimeException | Error e) {
                // What the case has left running must not reach the next.
                simulator = new Simulator();
                throw e;
              }
            });
    System.out.println(seeds);
    assertThat(failed).as("the seeds that failed, each as printed above").isEmpty();
  }

  /** Plays a case's turns, each from where the trial of the one before has left the deployment. */
  private void play(int seed, int mostNodes, Function<Moment, SimulatedRun> trial) {
    RandomCase drawn = new RandomCase(seed, mostNodes);
    RandomSequence sequence = new RandomSequence(seed);
    Simulation base = drawn.calm(folder).using(simulator).seed(seed);
    Optional<SimulatedRun> last = Optional.empty();
    List<RandomSequence.Turn> turns = new ArrayList<>();
    while (turns.size() < TURNS) {
      RandomSequence.Turn turn =
          last.map(run -> sequence.next(run.instances())).orElseGet(sequence::first);
      turns.add(turn);
      Simulation from = last.map(base::following).orElse(base);
      Simulation simulation = turn.resumed() ? from.resuming() : from;
      String what = "case %d, %s of%n%s".formatted(seed, turns, drawn);
      SimulatedRun calm;
      try {
        calm = simulation.execute(turn.workflow(), turn.parameters());
      } catch (Refusal refusal) {
        assertThat(refusal.getMessage())
            .as(what)
            .containsAnyOf("is not available", "which is not started");
        continue;
      }
      Simulation interrupted = sequence.interrupt(simulation, turn, calm.writes());
      last = Optional.of(trial.apply(new Moment(drawn, interrupted, turn, calm, what)));
    }
  }

  private static long conflicts(SimulatedRun run) {
    return EngineFixture.rowsOf(run.audit()).stream()
        .filter(row -> row.payload().contains("is in conflict"))
        .count();
  }

  /** The instances that the journal says exist, and the deployment does not list. */
  private static Set<String> forgotten(SimulatedRun run) {
    Map<String, InstanceState> states = new TreeMap<>();
    run.audit()
        .events(
            EventFilter.ALL,
            event ->
                event
                    .activity()
                    .state()
                    .ifPresent(
                        state -> states.put(event.activity().instanceId().orElseThrow(), state)));
    states.values().removeIf(state -> !state.isLive());
    run.instances().forEach(listed -> states.remove(listed.id()));
    return states.keySet();
  }
}
