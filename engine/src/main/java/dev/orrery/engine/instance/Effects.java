package dev.orrery.engine.instance;

import dev.orrery.engine.operation.Call;
import dev.orrery.engine.operation.Site;
import dev.orrery.engine.operation.Stage;
import dev.orrery.spi.plugin.Cursor;
import java.time.Instant;

/** What an instance does to the world, once the events that allow it are durable. */
interface Effects {
  void send(String instanceId, InstanceCommand command);

  /** Tells the execution. */
  void report(SegmentId segment, SegmentEnd end);

  /** Has {@link InstanceCommand.Due} sent at that time, in place of any sent before. */
  void wake(SegmentId segment, Instant at);

  /** Has {@link InstanceCommand.Heard} sent when there is news, until the attempt starts. */
  void watch(AttemptId attempt, Cursor cursor);

  void startCall(AttemptId attempt, Stage stage, Site site, Call.Standing standing);

  void stopCall();
}
