package dev.orrery.testkit;

import dev.orrery.dsl.api.plan.Operation;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.operation.OperationInvocation;
import dev.orrery.engine.operation.ResolvedOperation;
import dev.orrery.engine.simulation.EventLoop;
import dev.orrery.engine.simulation.VirtualRunner;
import dev.orrery.spi.plugin.InstanceHandle;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.Plugin;
import dev.orrery.spi.plugin.Subject;
import dev.orrery.spi.workflow.Step;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Plays every operation: by its script, by a real plugin, or else as a plain success. */
record ScriptedOperations(
    SimulationSetup setup,
    EventLoop loop,
    InvariantCheckers checkers,
    Consumer<OperationInvocation> performed)
    implements VirtualRunner.OperationStub {
  static final String INJECTED_FAULT = "a random fault";

  /** With no limit on retries, an operation that always fails would never end. */
  private static final int MOST_ATTEMPTS = 20_000;

  private static final double FAULT_RATE = 0.15;

  @Override
  public VirtualRunner.StubResult perform(OperationInvocation call) throws InterruptedException {
    InvariantChecker.StepCounts counts = checkers.of(call.deploymentId()).called(call);
    ResolvedOperation resolved = call.resolved();
    Optional<Script> scripted = setup.scriptFor(resolved.ref(), resolved.layout());
    Optional<Plugin> plugin = Optional.ofNullable(setup.plugins.get(resolved.pluginName()));
    Script script =
        scripted.or(() -> plugin.map(real -> Script.doing(real::run))).orElse(Script.succeed());
    Script.Part part = script.partAfter(counts.rescheduled);
    Duration duration = vary(part.duration().orElse(setup.usualDuration), resolved.mapping());
    Outcome outcome;
    if (counts.started > MOST_ATTEMPTS) {
      outcome = Outcome.aborted("the simulation gave up after " + MOST_ATTEMPTS + " attempts");
    } else if ((scripted.isPresent() || plugin.isEmpty()) && takesAFault(call, script, counts)) {
      return new VirtualRunner.StubResult(Outcome.failed(INJECTED_FAULT), Duration.ZERO);
    } else {
      outcome = play(part, call);
    }
    performed.accept(call);
    return new VirtualRunner.StubResult(outcome, duration);
  }

  /** A fault may use only the retries that the script leaves over. */
  private boolean takesAFault(
      OperationInvocation call, Script script, InvariantChecker.StepCounts counts) {
    boolean spare =
        call.maxRetries() < 0 || counts.injectedFaults + script.retriesNeeded() < call.maxRetries();
    return setup.randomFaults
        && spare
        && call.resolved().step().onFailure() == Step.OnFailure.RETRY
        && loop.happens(FAULT_RATE);
  }

  /** Equal durations would leave most orders untried. A time-out stays on the side where it was. */
  private Duration vary(Duration duration, Operation operation) {
    if (!setup.randomFaults) {
      return duration;
    }
    Duration varied =
        Duration.ofMillis(Math.round(duration.toMillis() * (0.25 + 1.5 * loop.draw())));
    Predicate<Duration> crossed =
        limit ->
            Integer.signum(duration.compareTo(limit)) != Integer.signum(varied.compareTo(limit));
    return operation.timeout().filter(crossed).isPresent() ? duration : varied;
  }

  private static Outcome play(Script.Part part, OperationInvocation call)
      throws InterruptedException {
    try {
      for (Script.Write write : part.writes()) {
        endOf(call.subject(), write.end())
            .runtimeProperties()
            .set(write.path(), call.evaluator().evaluate(write.value(), call.resolved().scope()));
      }
      // What is repeated until true, such as a host's get_state, would otherwise never end.
      return part.action().isPresent()
          ? Objects.requireNonNull(part.action().get().run(call), "the script gave no outcome")
          : Outcome.done(call.resolved().step().untilTrue() ? Value.of(true) : Value.none());
    } catch (InterruptedException e) {
      throw e;
    } catch (Exception e) {
      return OperationInvocation.outcomeOf(e);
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
