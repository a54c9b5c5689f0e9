package dev.orrery.engine.instance;

import dev.orrery.engine.instance.state.AttemptId;
import dev.orrery.engine.instance.state.InstanceEvent;
import dev.orrery.engine.instance.state.SegmentEnd;
import dev.orrery.engine.instance.state.SegmentId;
import dev.orrery.engine.operation.AttemptRunner;
import dev.orrery.engine.operation.LogBuffer;
import dev.orrery.engine.operation.OperationInvocation;
import dev.orrery.engine.operation.PhaseContext;
import dev.orrery.engine.operation.ResolvedOperation;
import dev.orrery.spi.plugin.Cursor;
import dev.orrery.spi.plugin.Outcome;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.pekko.actor.typed.ActorRef;
import org.apache.pekko.actor.typed.javadsl.ActorContext;
import org.apache.pekko.actor.typed.javadsl.TimerScheduler;

/** Performs an instance's effects on its actor: messages, timers and calls of plugins. */
final class ActorEffects implements InstanceEffects {
  /** The scheduler refuses very long delays, so those are taken a day at a time. */
  private static final Duration LONGEST_SLEEP = Duration.ofDays(1);

  /** With the write that follows, well within the second that scripts are promised. */
  private static final Duration TIME_TO_COMMIT = Duration.ofMillis(400);

  private final ActorContext<InstanceCommand> context;
  private final ActorRef<InstanceCommand> self;
  private final TimerScheduler<InstanceCommand> timers;
  private final InstanceParent parent;
  private final AttemptRunner runner;
  private final AttemptShutdown shutdown;
  private final LogBuffer logBuffer;
  private final DeploymentWatcher watcher;
  private final Map<AttemptId, Runnable> watches = new HashMap<>();
  private final Map<SegmentId, InstanceCommand> alarms = new HashMap<>();
  private Optional<RunningCall> running = Optional.empty();

  ActorEffects(
      ActorContext<InstanceCommand> context,
      TimerScheduler<InstanceCommand> timers,
      InstanceParent parent,
      AttemptRunner runner,
      AttemptShutdown shutdown,
      LogBuffer logBuffer,
      DeploymentWatcher watcher) {
    this.context = context;
    this.self = context.getSelf();
    this.timers = timers;
    this.parent = parent;
    this.runner = runner;
    this.shutdown = shutdown;
    this.logBuffer = logBuffer;
    this.watcher = watcher;
  }

  @Override
  public void send(String instanceId, InstanceCommand command) {
    parent.send(instanceId, command);
  }

  @Override
  public void report(SegmentId segment, SegmentEnd end) {
    parent.segmentEnded(segment, end);
  }

  @Override
  public void wake(SegmentId segment, Duration delay, InstanceCommand alarm) {
    if (alarm.equals(alarms.put(segment, alarm)) && timers.isTimerActive(segment)) {
      return;
    }
    if (delay.compareTo(LONGEST_SLEEP) > 0) {
      timers.startSingleTimer(segment, new InstanceCommand.WakeUp(segment), LONGEST_SLEEP);
    } else {
      timers.startSingleTimer(segment, alarm, delay);
    }
  }

  @Override
  public void watch(AttemptId attempt, Cursor cursor) {
    watches.computeIfAbsent(
        attempt,
        any -> watcher.watch(cursor, () -> self.tell(new InstanceCommand.WaitEnded(attempt))));
  }

  @Override
  public void startCall(
      AttemptId attempt,
      PhaseContext phaseContext,
      ResolvedOperation operation,
      OperationInvocation.AttemptInfo info) {
    Optional.ofNullable(watches.remove(attempt)).ifPresent(Runnable::run);
    OperationInvocation call =
        new OperationInvocation(
            phaseContext, operation, info, parent.states(), logBuffer, new Owner(attempt));
    Runnable interrupt = () -> self.tell(new InstanceCommand.Interrupt(attempt));
    shutdown.enter(interrupt);
    AttemptRunner.Running plugin =
        runner.start(
            call, outcome -> self.tell(new InstanceCommand.CallEnded(attempt, call, outcome)));
    running = Optional.of(new RunningCall(attempt, call, plugin, interrupt));
  }

  @Override
  public void stopCall() {
    running.ifPresent(
        open -> {
          open.call().hurry();
          open.plugin().stop();
        });
  }

  @Override
  public void giveUpCall() {
    Outcome none = Outcome.aborted("the plugin did not stop");
    running.ifPresent(
        open -> self.tell(new InstanceCommand.CallEnded(open.attempt(), open.call(), none)));
  }

  void stored(InstanceEvent event) {
    if (event instanceof InstanceEvent.Ending ending
        && running.filter(open -> open.attempt().equals(ending.attempt())).isPresent()) {
      releaseCall();
    }
  }

  /** The actor has stopped. */
  void close(String instanceId) {
    stopCall();
    // The write that failed may have committed, which only the recovery will tell.
    running
        .flatMap(open -> open.call().resolved().ref().otherEndId())
        .ifPresent(other -> parent.states().unsettle(instanceId, other));
    releaseCall();
    watches.values().forEach(Runnable::run);
  }

  private void releaseCall() {
    running.ifPresent(
        open -> {
          open.call().release();
          shutdown.leave(open.interrupt());
        });
    running = Optional.empty();
  }

  /** A call whose outcome is not durable yet. */
  private record RunningCall(
      AttemptId attempt,
      OperationInvocation call,
      AttemptRunner.Running plugin,
      Runnable interrupt) {}

  private final class Owner implements OperationInvocation.Owner {
    private final AttemptId attempt;

    Owner(AttemptId attempt) {
      this.attempt = attempt;
    }

    @Override
    public void checkpoint(OperationInvocation call, Consumer<Boolean> stored) {
      self.tell(new InstanceCommand.Checkpoint(attempt, call, stored));
    }

    @Override
    public void soon(Runnable task) {
      context
          .getSystem()
          .scheduler()
          .scheduleOnce(TIME_TO_COMMIT, task, context.getExecutionContext());
    }

    @Override
    public void waiting(boolean isWaiting) {
      self.tell(new InstanceCommand.Waiting(attempt, isWaiting));
    }
  }
}
