package dev.orrery.engine.instance;

import dev.orrery.engine.operation.Call;
import dev.orrery.engine.operation.Site;
import dev.orrery.engine.operation.Stage;
import dev.orrery.spi.plugin.Cursor;
import java.time.Duration;

/** What an instance does to the world, once the events that allow it are durable. */
interface Effects {
  void send(String instanceId, InstanceCommand command);

  /** Tells the execution. */
  void report(SegmentId segment, SegmentEnd end);

  /**
   * Has the alarm sent after a delay, in place of the segment's last one. An alarm that is already
   * set stays as it is, so a clock that jumps does not move it.
   */
  void wake(SegmentId segment, Duration delay, InstanceCommand alarm);

  /** Has {@link InstanceCommand.Roused} sent when there is news, until the attempt starts. */
  void watch(AttemptId attempt, Cursor cursor);

  void startCall(AttemptId attempt, Stage stage, Site site, Call.Standing standing);

  void stopCall();

  /** Has the call end with what it has written, although its plugin has not returned. */
  void giveUpCall();
}
