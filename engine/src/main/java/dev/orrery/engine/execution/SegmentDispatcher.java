package dev.orrery.engine.execution;

import dev.orrery.engine.deployment.DriverCommand;
import dev.orrery.engine.deployment.Execution;
import dev.orrery.engine.instance.InstanceCommand;
import dev.orrery.engine.instance.SegmentJob;
import dev.orrery.engine.instance.state.RunMode;
import dev.orrery.engine.instance.state.SegmentEnd;
import dev.orrery.engine.instance.state.SegmentId;
import dev.orrery.engine.operation.PhaseContext;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Segment;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.apache.pekko.actor.typed.javadsl.TimerScheduler;

/**
 * Runs a driver's present phase. It sends each segment that is ready to its instance, and sends it
 * again until the instance says that it has ended.
 */
public final class SegmentDispatcher {
  private static final Duration SUSPENSION = Duration.ofSeconds(1);

  /**
   * How long a dispatcher waits.
   *
   * @param resend how long a request goes unanswered before it is sent again
   * @param longestResend what that grows to while no segment ends
   * @param failureGrace how long other branches may start operations after one has failed
   */
  public record Delays(Duration resend, Duration longestResend, Duration failureGrace) {}

  record Phase(int index, Schedule schedule, PhaseContext context, ReadySegments ready)
      implements DriverCommand {}

  enum Timer implements DriverCommand {
    RESEND,
    SUSPENSION_OVER,
    GRACE_OVER
  }

  private final InstanceActors actors;
  private final TimerScheduler<DriverCommand> timers;
  private final Delays delays;
  private Execution execution;
  private Duration resendDelay;
  private Optional<Phase> phase = Optional.empty();
  private boolean graceOver;
  private boolean draining;

  SegmentDispatcher(
      InstanceActors actors,
      TimerScheduler<DriverCommand> timers,
      Delays delays,
      Execution execution) {
    this.actors = actors;
    this.timers = timers;
    this.delays = delays;
    this.execution = execution;
    resendAfter(delays.resend());
  }

  void update(Execution latest) {
    execution = latest;
  }

  /** Returns whether the phase is over already. */
  boolean begin(Phase loaded) {
    phase = Optional.of(loaded);
    resendNow();
    return leaveIfOver(loaded);
  }

  /** Starts what waited for the segment. Returns whether this has ended the phase. */
  boolean segmentEnded(SegmentId segment, SegmentEnd end) {
    resetResendDelay();
    Phase current = phase.filter(open -> open.index() == segment.phase()).orElse(null);
    if (current == null || !current.ready().running().contains(segment.index())) {
      return false;
    }
    if (end == SegmentEnd.FAILED && !current.ready().expectsFailureOf(segment.index())) {
      startOnce(Timer.GRACE_OVER, delays.failureGrace());
    }
    run(current, current.ready().end(segment.index(), end));
    return leaveIfOver(current);
  }

  private boolean leaveIfOver(Phase current) {
    if (!current.ready().running().isEmpty()) {
      return false;
    }
    phase = Optional.empty();
    graceOver = false;
    timers.cancel(Timer.GRACE_OVER);
    return true;
  }

  /** The next driver finds the segments as a crash between two operations would leave them. */
  void drain() {
    draining = true;
    resendNow();
  }

  boolean isDrained() {
    return draining && phase.isEmpty();
  }

  void forward(DriverLink.Forward message) {
    actors.send(message.instanceId(), message.command());
  }

  void suspend(String instanceId) {
    actors.suspend(instanceId);
    startOnce(Timer.SUSPENSION_OVER, SUSPENSION);
  }

  void timerFired(Timer timer) {
    graceOver |= timer == Timer.GRACE_OVER;
    actors.resumeAll();
    runAll();
    if (timer == Timer.RESEND) {
      resendAfter(Collections.min(List.of(resendDelay.multipliedBy(2), delays.longestResend())));
    }
  }

  /** Sends every running segment again, which is also how instances learn of a new mode. */
  void resendNow() {
    resetResendDelay();
    runAll();
  }

  /** Something has happened, so messages are on their way that could be lost. */
  private void resetResendDelay() {
    if (!resendDelay.equals(delays.resend())) {
      resendAfter(delays.resend());
    }
  }

  private void resendAfter(Duration delay) {
    resendDelay = delay;
    timers.startSingleTimer(Timer.RESEND, delay);
  }

  private void startOnce(Timer timer, Duration delay) {
    if (!timers.isTimerActive(timer)) {
      timers.startSingleTimer(timer, delay);
    }
  }

  private void runAll() {
    phase.ifPresent(current -> run(current, current.ready().running()));
  }

  private void run(Phase current, Collection<Integer> indexes) {
    for (int index : indexes) {
      Segment segment = current.schedule().segments().get(index);
      String ownerId = segment.instanceId().orElseThrow();
      SegmentId id = new SegmentId(execution.number(), current.index(), index);
      SegmentJob job = SegmentJob.whole(id, ownerId, segment.steps(), current.context(), mode());
      actors.send(ownerId, new InstanceCommand.Run(job));
    }
  }

  private RunMode mode() {
    if (execution.runMode() != RunMode.GO) {
      return execution.runMode();
    }
    // After a failure nothing more starts, but what has begun may be healthy, and is left to end.
    return draining ? RunMode.DRAIN : graceOver ? RunMode.WIND_DOWN : RunMode.GO;
  }
}
