package dev.orrery.engine.virtual;

import dev.orrery.dsl.api.Evaluator;
import dev.orrery.engine.operation.Call;
import dev.orrery.engine.operation.Runner;
import dev.orrery.engine.operation.Site;
import dev.orrery.spi.plugin.Outcome;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Runs attempts on the {@link Loop}, each as a {@link StandIn} says, in virtual time. */
public final class VirtualRunner implements Runner {
  /** What stands in for plugins. */
  public interface StandIn {
    /** Does an attempt's reading and writing, at its start. */
    Performance perform(Call call) throws Exception;
  }

  /** An attempt's outcome, and how long it takes to come. */
  public record Performance(Outcome outcome, Duration duration) {}

  private final Loop loop;
  private final StandIn standIn;
  private final BooleanSupplier down;

  /** It is told when the engine has died, since what an attempt waits for then never comes. */
  public VirtualRunner(Loop loop, StandIn standIn, BooleanSupplier down) {
    this.down = down;
    this.loop = loop;
    this.standIn = standIn;
  }

  /** Nothing is really run, so neither a missing plugin nor a host's agent is in the way. */
  @Override
  public Optional<String> refusal(Site site, Evaluator evaluator, BooleanSupplier hasCode) {
    return Optional.empty();
  }

  @Override
  public Running start(Call call, Consumer<Outcome> ended) {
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
    private final Call call;
    private final Consumer<Outcome> ended;
    private Runnable cancelTimer = () -> {};
    private boolean over;

    Attempt(Call call, Consumer<Outcome> ended) {
      this.call = call;
      this.ended = ended;
    }

    void begin() {
      if (!over) {
        call.simulate(this::turnLoopUntil, this::perform, loop);
      }
    }

    private void perform() {
      if (!over) {
        Performance performance = performance();
        if (performance.duration().isZero()) {
          loop.execute(() -> end(performance.outcome()));
        } else {
          cancelTimer = loop.after(performance.duration(), () -> end(performance.outcome()));
        }
      }
    }

    private Performance performance() {
      try {
        call.evaluateInputs();
        Performance played = standIn.perform(call);
        return new Performance(call.settle(played.outcome()), played.duration());
      } catch (Exception e) {
        return new Performance(call.settle(Call.outcomeOf(e)), Duration.ZERO);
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
