package dev.orrery.engine.instance;

import dev.orrery.engine.instance.state.AttemptId;
import dev.orrery.engine.instance.state.SegmentEnd;
import dev.orrery.engine.instance.state.SegmentId;
import dev.orrery.engine.operation.OperationInvocation;
import dev.orrery.engine.operation.PhaseContext;
import dev.orrery.engine.operation.ResolvedOperation;
import dev.orrery.spi.plugin.Cursor;
import java.time.Duration;

/** What an instance does to the world, once the events that allow it are durable. */
interface InstanceEffects {
  void send(String instanceId, InstanceCommand command);

  /** Tells the execution. */
  void report(SegmentId segment, SegmentEnd end);

  /**
   * Has the alarm sent after a delay, in place of the segment's last one. An alarm that is already
   * set stays as it is, so a clock that jumps does not move it.
   */
  void wake(SegmentId segment, Duration delay, InstanceCommand alarm);

  /**
   * Has {@link InstanceCommand.WaitEnded} sent when the other deployment is sealed, until the
   * attempt starts.
   */
  void watch(AttemptId attempt, Cursor cursor);

  void startCall(
      AttemptId attempt,
      PhaseContext context,
      ResolvedOperation operation,
      OperationInvocation.AttemptInfo info);

  void stopCall();

  /** Has the call end with what it has written, although its plugin has not returned. */
  void giveUpCall();
}
