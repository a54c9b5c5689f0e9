package dev.orrery.engine.simulation;

import dev.orrery.dsl.api.Evaluator;
import dev.orrery.engine.operation.AttemptRunner;
import dev.orrery.engine.operation.OperationInvocation;
import dev.orrery.engine.operation.ResolvedOperation;
import dev.orrery.spi.plugin.Outcome;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Runs attempts on the {@link EventLoop}, each as an {@link OperationStub} says, in virtual time.
 *
 * @param down whether the engine has died, since what an attempt waits for then never comes
 */
public record VirtualRunner(EventLoop loop, OperationStub stub, BooleanSupplier down)
    implements AttemptRunner {
  /** What stands in for plugins. */
  public interface OperationStub {
    /** Does an attempt's reading and writing, at its start. */
    StubResult perform(OperationInvocation call) throws Exception;
  }

  /** An attempt's outcome, and how long it takes to come. */
  public record StubResult(Outcome outcome, Duration duration) {}

  /** Nothing is really run, so neither a missing plugin nor a host's agent is in the way. */
  @Override
  public Optional<String> refusal(
      ResolvedOperation operation, Evaluator evaluator, BooleanSupplier hasCode) {
    return Optional.empty();
  }

  @Override
  public Running start(OperationInvocation call, Consumer<Outcome> ended) {
    Attempt attempt = new Attempt(call, ended);
    loop.execute(attempt::begin);
    return attempt;
  }

  @Override
  public boolean simulates() {
    return true;
  }

  @Override
  public void close() {}

  private final class Attempt implements Running {
    private final OperationInvocation call;
    private final Consumer<Outcome> ended;
    private Runnable cancelTimer = () -> {};
    private boolean over;

    Attempt(OperationInvocation call, Consumer<Outcome> ended) {
      this.call = call;
      this.ended = ended;
    }

    void begin() {
      if (!over) {
        call.simulate(this::turnLoopUntil, this::perform, loop);
      }
    }

    private void perform() {
      if (!over && !down.getAsBoolean()) {
        StubResult result = runStub();
        if (result.duration().isZero()) {
          loop.execute(() -> end(result.outcome()));
        } else {
          cancelTimer = loop.after(result.duration(), () -> end(result.outcome()));
        }
      }
    }

    private StubResult runStub() {
      try {
        call.evaluateInputs();
        StubResult given = stub.perform(call);
        return new StubResult(call.settle(given.outcome()), given.duration());
      } catch (Exception e) {
        return new StubResult(call.settle(OperationInvocation.outcomeOf(e)), Duration.ZERO);
      }
    }

    /** There is no other thread to do what a checkpoint waits for. */
    private void turnLoopUntil(CountDownLatch done) throws InterruptedException {
      loop.runUntil(() -> over || down.getAsBoolean() || done.getCount() == 0);
      if (over || done.getCount() > 0) {
        throw new InterruptedException();
      }
    }

    private void end(Outcome outcome) {
      if (!over) {
        over = true;
        cancelTimer.run();
        ended.accept(outcome);
      }
    }

    @Override
    public void stop() {
      end(Outcome.failed("stopped"));
    }
  }
}
