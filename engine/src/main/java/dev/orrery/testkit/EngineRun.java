package dev.orrery.testkit;

import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.engine.operation.PluginRegistry;
import dev.orrery.engine.operation.ResolvedOperation;
import dev.orrery.engine.simulation.EventLoop;
import dev.orrery.engine.simulation.SimulatedEngine;
import dev.orrery.engine.simulation.VirtualSystem;
import dev.orrery.engine.workflow.registry.WorkflowRegistry;
import dev.orrery.testkit.SimulationSetup.WorkflowRun;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * One engine's life in a simulation: from the start of a run, or a crash, to its end or a crash.
 */
final class EngineRun implements AutoCloseable {
  /** Hears of each moment at which a sweep crashes the engine. */
  interface CrashPoints {
    CrashPoints IGNORED = (point, afterCrash) -> {};

    /** {@code afterCrash} gives what a crash there would leave, if it is called at once. */
    void passed(CrashPoint point, Supplier<RunState> afterCrash);
  }

  static final String USER = "simulator";

  private final SimulationSetup setup;
  private final RunState state;
  private final ScriptWorkflows scripts;
  private final EventLoop loop;
  private final SimulatedEngine engine;
  private final CompletableFuture<Boolean> cancelDue = new CompletableFuture<>();
  private CrashPoints crashPoints = CrashPoints.IGNORED;
  private Optional<RunState> afterCrash = Optional.empty();

  /** What the user's code threw inside an actor, where it would pass for a failed write. */
  private Optional<RuntimeException> thrown = Optional.empty();

  EngineRun(VirtualSystem system, RunState state, SimulationSetup setup, ScriptWorkflows scripts) {
    this.scripts = scripts;
    this.setup = setup;
    this.state = state;
    loop = system.begin(state.seedAfter(setup.seed), state.now);
    engine =
        new SimulatedEngine(
            system,
            loop,
            state.storage,
            setup.settings(state.worlds.known),
            new WorkflowRegistry(setup.workflows, new PluginRegistry(setup.workflowPlugins()))
                .orElse(scripts.on(loop, state.seedAfter(setup.seed))),
            new ScriptedOperations(setup, state, loop, this::performed),
            state.checkers);
    engine.configureRestApi(setup.config);
    engine.takeExecutionIdsFrom(state::nextExecutionId);
  }

  /** Makes the deployments, and runs the earlier workflows. Gives the warnings about them. */
  List<String> prepare(WorkflowRun call) {
    setup.uploads.forEach(
        (id, files) -> engine.await(orrery -> orrery.blueprints().upload(id, files, USER)));
    for (SimulationSetup.Beside other : setup.beside) {
      engine.await(
          orrery ->
              orrery.deployments().apply(other.id(), other.blueprint(), other.inputs(), USER));
    }
    setup.origin.deploy(engine, setup);
    if (!setup.mayAddInstances(call)) {
      setup.checkAgainst(() -> Stream.of(layout()));
    }
    List<String> warnings = new ArrayList<>();
    Operator operator = new Operator(engine, setup, state, cancelDue);
    for (WorkflowRun earlier : setup.prelude) {
      engine
          .execute(operator.request(earlier))
          .error()
          .ifPresent(
              why -> warnings.add("the " + earlier.workflow() + " before it failed: " + why));
      operator.settle();
    }
    scripts.requireNoneGivenUp();
    return warnings;
  }

  /** Takes the run on to its end. If the engine crashes first, gives what the next one finds. */
  Optional<RunState> carryOn(WorkflowRun call, CrashPoints listener) {
    crashPoints = listener;
    loop.loseMessagesIf(state.faults::losesMessage);
    engine.decideWritesBy(state.faults::nextWrite);
    engine.crashAfterWriteIf(() -> guarded(this::afterWrite));
    noteCancel();
    try {
      new Operator(engine, setup, state, cancelDue).carryOn(call);
      if (setup.checkingReplay) {
        String own = setup.origin.deploymentId();
        state
            .checkers
            .of(own)
            .listed(engine.awaitOnce(orrery -> orrery.deployments().instances(own)), layout());
      }
    } catch (SimulatedEngine.Died e) {
      if (afterCrash.isEmpty()) {
        throw thrown.orElse(e);
      }
    }
    scripts.requireNoneGivenUp();
    return afterCrash;
  }

  private boolean afterWrite() {
    state.writes++;
    noteCancel();
    CrashPoint here = new CrashPoint.AfterWrite(state.writes);
    boolean due = state.faults.crashesIf(here::equals);
    for (InvariantChecker checker : state.checkers.all()) {
      List<InvariantChecker.Span> successes = checker.newSuccesses();

      due |=
          state.faults.crashesIf(
              crash ->
                  crash instanceof CrashPoint.After after
                      && successes.stream()
                          .anyMatch(each -> checker.names(after.operation(), each)));
    }
    checkInvariants();
    return pass(here, due);
  }

  private void noteCancel() {
    if (setup.cancel.filter(cancel -> cancel.write() <= state.writes).isPresent()) {
      cancelDue.complete(true);
    }
  }

  private void checkInvariants() {
    if (state.failure.isEmpty() && !setup.invariants.isEmpty()) {
      Duration elapsed = Duration.between(state.began, loop.instant());
      InvariantChecker journal = state.checkers.of(setup.origin.deploymentId());

      SimulatedMoment moment = new SimulatedMoment(state, journal, elapsed);
      state.failure = Check.firstFailure(setup.invariants, moment, state.writes, elapsed);
    }
  }

  private void performed(ResolvedOperation operation, AttemptName attempt, boolean touchedAWorld) {
    if (touchedAWorld) {
      // What the attempt did may be undone before the next write.
      checkInvariants();
    }
    CrashPoint here = new CrashPoint.DuringAttempt(attempt);
    boolean due =
        state.faults.crashesIf(
            crash ->
                crash.equals(here)
                    || (crash instanceof CrashPoint.During during
                        && during.operation().matches(operation.ref(), operation.layout())));
    // Without a world, a crash here leaves what a crash after the last write does.
    if ((due || touchedAWorld) && guarded(() -> pass(here, due))) {
      engine.die();
    }
  }

  /** Whatever a dying engine still does is left behind with its store and its worlds. */
  private boolean pass(CrashPoint point, boolean crashing) {
    crashPoints.passed(point, () -> state.afterCrashAt(loop.instant()));
    if (crashing) {
      afterCrash = Optional.of(state.afterCrashAt(loop.instant()));
    }
    return crashing;
  }

  /** Whether the engine must die: because the decision says so, or because it threw. */
  private boolean guarded(BooleanSupplier decision) {
    try {
      return decision.getAsBoolean();
    } catch (RuntimeException e) {
      thrown = Optional.of(e);
      return true;
    }
  }

  private Layout layout() {
    return state.checkers.of(setup.origin.deploymentId()).layouts().findFirst().orElseThrow();
  }

  @Override
  public void close() {
    engine.close();
  }
}
