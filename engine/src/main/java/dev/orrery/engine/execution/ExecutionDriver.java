package dev.orrery.engine.execution;

import dev.orrery.api.Cancellation;
import dev.orrery.api.Refusal;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.DriverCommand;
import dev.orrery.engine.deployment.Execution;
import dev.orrery.engine.read.activity.ActivityWatchers;
import java.time.Duration;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.pekko.actor.typed.Behavior;
import org.apache.pekko.actor.typed.PostStop;
import org.apache.pekko.actor.typed.javadsl.AbstractBehavior;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.Behaviors;
import org.apache.pekko.actor.typed.javadsl.Receive;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Drives one execution, as its deployment's child and its instances' parent. It alternates between
 * running a phase and asking for the next. It journals nothing: after a crash a new driver asks for
 * the phase's segments again, and the instances that have done theirs say so at once.
 */
final class ExecutionDriver extends AbstractBehavior<DriverCommand> {
  private static final Logger LOG = LoggerFactory.getLogger(ExecutionDriver.class);

  /** Work off the actor's thread has failed. */
  record Failed(Throwable cause) implements DriverCommand {
    /** Stops the driver. Whoever waits for the execution starts another. */
    Behavior<DriverCommand> pause(Deployment state, ActivityWatchers watchers) {
      // A future's wrapper would put a class name before a refusal's own words.
      String reason =
          String.valueOf(
              (cause.getCause() instanceof Refusal refusal ? refusal : cause).getMessage());
      LOG.warn("An execution is paused, and will be tried again: {}", reason);
      LOG.debug("The cause of the pause", cause);
      watchers.paused(state, reason);
      return Behaviors.stopped();
    }
  }

  private final SegmentDispatcher segments;
  private final NextPhaseRequester nextPhase;
  private final Function<Deployment, CompletionStage<SegmentDispatcher.Phase>> loadLatestPhase;
  private final Consumer<Deployment> onEnd;
  private final HeapBudget.Reservation memory;
  private final ActivityWatchers watchers;
  private Deployment state;

  ExecutionDriver(
      ActorContext<DriverCommand> context,
      Deployment state,
      SegmentDispatcher segments,
      NextPhaseRequester nextPhase,
      Function<Deployment, CompletionStage<SegmentDispatcher.Phase>> loadLatestPhase,
      Consumer<Deployment> onEnd,
      HeapBudget.Reservation memory,
      ActivityWatchers watchers) {
    super(context);
    this.state = state;
    this.segments = segments;
    this.nextPhase = nextPhase;
    this.loadLatestPhase = loadLatestPhase;
    this.onEnd = onEnd;
    this.memory = memory;
    this.watchers = watchers;
    execution().cancellation().ifPresent(this::passOnCancel);
    if (execution().phases().isEmpty()) {
      askWorkflow();
    } else {
      expect(context, loadLatestPhase.apply(state));
    }
  }

  @Override
  public Receive<DriverCommand> createReceive() {
    return newReceiveBuilder()
        .onMessage(DriverLink.Forward.class, doing(segments::forward))
        .onMessage(
            DriverLink.Ended.class,
            doing(ended -> askIf(segments.segmentEnded(ended.segment(), ended.end()))))
        .onMessage(DriverCommand.Proceed.class, next -> proceed(next.state()))
        .onMessage(DriverCommand.PlanAgain.class, doing(again -> askWorkflow()))
        .onMessage(DriverCommand.Drain.class, doing(drain -> segments.drain()))
        .onMessage(SegmentDispatcher.Phase.class, doing(phase -> askIf(segments.begin(phase))))
        .onMessage(SegmentDispatcher.Timer.class, doing(segments::timerFired))
        .onMessage(NextPhaseRequester.Planned.class, doing(nextPhase::answered))
        .onMessage(NextPhaseRequester.Asleep.class, doing(this::sleep))
        .onMessage(
            NextPhaseRequester.Awake.class, doing(awake -> askIf(nextPhase.isOpen(awake.call()))))
        .onMessage(InstanceActors.Stopped.class, doing(this::instanceStopped))
        .onMessage(Failed.class, failed -> failed.pause(state, watchers))
        .onSignal(PostStop.class, doing(stop -> release()))
        .build();
  }

  private <T> org.apache.pekko.japi.function.Function<T, Behavior<DriverCommand>> doing(
      Consumer<T> action) {
    return message -> {
      action.accept(message);
      return segments.isDrained() ? Behaviors.stopped() : this;
    };
  }

  private Behavior<DriverCommand> proceed(Deployment next) {
    Execution before = execution();
    if (next.unfinished().filter(open -> open.run().equals(before.run())).isEmpty()) {
      onEnd.accept(next);
      return Behaviors.stopped();
    }
    state = next;
    segments.update(execution());
    if (execution().phases().size() > before.phases().size()) {
      expect(getContext(), loadLatestPhase.apply(state));
    } else if (!execution().cancellation().equals(before.cancellation())) {
      segments.resendNow();
      passOnCancel(execution().cancellation().orElseThrow());
    }
    return this;
  }

  private void passOnCancel(Cancellation how) {
    if (nextPhase.cancel(execution().spec(), how)) {
      askWorkflow();
    }
  }

  private void askIf(boolean phaseIsOver) {
    if (phaseIsOver && !segments.isDrained()) {
      askWorkflow();
    }
  }

  private void askWorkflow() {
    expect(getContext(), nextPhase.ask(state));
  }

  private void sleep(NextPhaseRequester.Asleep asleep) {
    if (nextPhase.isOpen(asleep.call())) {
      nextPhase.fellAsleep();
      Duration pause = execution().cancellation().isPresent() ? Duration.ZERO : asleep.duration();
      var unused =
          getContext()
              .scheduleOnce(
                  pause, getContext().getSelf(), new NextPhaseRequester.Awake(asleep.call()));
    }
  }

  private void instanceStopped(InstanceActors.Stopped stopped) {
    segments.suspend(stopped.instanceId());
    watchers.unwritable(state);
  }

  private void release() {
    memory.release();
    nextPhase.close(execution().spec());
  }

  private Execution execution() {
    return state.latest().orElseThrow();
  }

  /** Has the answer sent to the driver, or its failure. */
  static void expect(
      ActorContext<DriverCommand> context, CompletionStage<? extends DriverCommand> answer) {
    context.pipeToSelf(answer, (result, failure) -> failure == null ? result : new Failed(failure));
  }
}
