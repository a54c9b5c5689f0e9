package dev.orrery.testkit;

import dev.orrery.api.OperationRef;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.operation.OperationInvocation;
import dev.orrery.engine.operation.ResolvedOperation;
import dev.orrery.engine.simulation.VirtualRunner;
import dev.orrery.spi.plugin.InstanceHandle;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.Subject;
import dev.orrery.spi.workflow.Step;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Plays every operation: by its script, by a real plugin, or else as a plain success. */
record ScriptedOperations(
    SimulationSetup setup, RunState state, InstantSource clock, Listener listener)
    implements VirtualRunner.OperationStub {
  /** Hears that an attempt has done its work. */
  interface Listener {
    void performed(ResolvedOperation operation, AttemptName attempt, boolean touchedAWorld);
  }

  static final String INJECTED_FAULT = "a random fault";

  /** With no limit on retries, an operation that always fails would never end. */
  private static final int MOST_ATTEMPTS = 20_000;

  @Override
  public VirtualRunner.StubResult perform(OperationInvocation call) throws InterruptedException {
    InvariantChecker.StepCounts counts = state.checkers.of(call.deploymentId()).called(call);
    ResolvedOperation resolved = call.resolved();
    AttemptName attempt =
        state.faults.nextAttemptAt(AttemptName.operationOf(call, setup.origin.deploymentId()));
    Optional<Script> scripted = setup.scriptFor(resolved.ref(), resolved.layout());
    Optional<Script> real = setup.pluginScript(resolved.pluginName());
    Script script = scripted.or(() -> real).or(() -> asKnown(call)).orElse(Script.succeed());
    if ((scripted.isPresent() || real.isEmpty())
        && hasARetryToSpare(call, script, counts)
        && state.faults.fails(attempt)) {
      return new VirtualRunner.StubResult(Outcome.failed(INJECTED_FAULT), Duration.ZERO);
    }
    Script.Part part = script.partAfter(counts.rescheduled);
    Duration usual = durationOf(call, part, scripted.isEmpty() && real.isPresent());
    Duration duration = state.faults.durationOf(attempt, usual, resolved.mapping().timeout());
    long uses = state.worlds.uses();
    Outcome outcome =
        counts.started > MOST_ATTEMPTS
            ? Outcome.aborted("the simulation gave up after " + MOST_ATTEMPTS + " attempts")
            : play(part, call);
    tellObservers(call, outcome);
    listener.performed(resolved, attempt, state.worlds.uses() > uses);
    return new VirtualRunner.StubResult(outcome, duration);
  }

  private Optional<Script> asKnown(OperationInvocation call) {
    OperationRef operation = call.resolved().ref();
    return state.worlds.known.scriptFor(
        call, state.storage, () -> noteUse(call, use -> use.with(operation)));
  }

  /** A plugin that really runs does its own waiting, which its history includes. */
  private Duration durationOf(OperationInvocation call, Script.Part part, boolean reallyRuns) {
    Optional<Duration> past =
        setup.timedByHistory && !reallyRuns
            ? state.worlds.known.durationOf(call)
            : Optional.empty();
    noteUse(call, use -> use.timed(part.duration().isPresent(), past.isPresent()));
    return part.duration().or(() -> past).orElse(setup.usualDuration);
  }

  /** Only for the simulated execution, and not for those that it sets off. */
  private void noteUse(OperationInvocation call, UnaryOperator<HistoryUse> change) {
    if (state.started.stream().limit(1).allMatch(call.executionId()::equals)) {
      state.historyUse = change.apply(state.historyUse);
    }
  }

  /** A fault may use only the retries that the script leaves over. */
  private static boolean hasARetryToSpare(
      OperationInvocation call, Script script, InvariantChecker.StepCounts counts) {
    return call.resolved().step().onFailure() == Step.OnFailure.RETRY
        && (call.maxRetries() < 0
            || counts.injectedFaults + script.retriesNeeded() < call.maxRetries());
  }

  private void tellObservers(OperationInvocation call, Outcome outcome) {
    try {
      setup.observers.forEach(each -> each.attempted(state.worlds, call, outcome));
    } catch (AssertionError | RuntimeException e) {
      noteFailure("the observer of attempts", e);
    }
  }

  private void noteFailure(String check, Throwable e) {
    Duration elapsed = Duration.between(state.began, clock.instant());
    state.failure =
        state.failure.or(() -> Optional.of(Check.Failure.thrown(check, e, state.writes, elapsed)));
  }

  private Outcome play(Script.Part part, OperationInvocation call) throws InterruptedException {
    try {
      for (Script.Write write : part.writes()) {
        endOf(call.subject(), write.end())
            .runtimeProperties()
            .set(write.path(), call.evaluator().evaluate(write.value(), call.resolved().scope()));
      }
      // What is repeated until true, such as a host's get_state, would otherwise never end.
      return part.action().isPresent()
          ? Objects.requireNonNull(
              part.action().get().run(state.worlds, call), "the script gave no outcome")
          : Outcome.done(call.resolved().step().untilTrue() ? Value.of(true) : Value.none());
    } catch (InterruptedException e) {
      throw e;
    } catch (Exception e) {
      return OperationInvocation.outcomeOf(e);
    } catch (AssertionError e) {
      ResolvedOperation resolved = call.resolved();
      noteFailure("the script of " + OperationSelector.label(resolved.ref(), resolved.layout()), e);
      return Outcome.aborted("an assertion in its script failed");
    }
  }

  private static InstanceHandle endOf(Subject subject, Script.End end) {
    return switch (end) {
      case SELF -> subject.runner();
      case SOURCE -> ((Subject.OfRelationship) subject).source();
      case TARGET -> ((Subject.OfRelationship) subject).target();
    };
  }
}
