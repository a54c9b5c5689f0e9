package dev.orrery.engine.execution;

import dev.orrery.engine.activity.Watchers;
import dev.orrery.engine.deployment.DriverCommand;
import dev.orrery.engine.instance.Instance;
import dev.orrery.engine.instance.InstanceCommand;
import dev.orrery.engine.instance.InstanceEvent;
import dev.orrery.engine.instance.Parent;
import dev.orrery.engine.instance.SegmentEnd;
import dev.orrery.engine.instance.SegmentId;
import dev.orrery.engine.instance.UnstoredOutcomes;
import dev.orrery.engine.instance.View;
import dev.orrery.engine.journal.Resent;
import java.util.List;
import org.apache.pekko.actor.typed.ActorRef;

/** How an execution's instances reach their driver, and through it each other. */
record Family(
    String deploymentId,
    String executionId,
    View view,
    UnstoredOutcomes unstored,
    ActorRef<DriverCommand> driver,
    Watchers watchers)
    implements Parent {

  /** A command from one instance for another. */
  record Forward(String instanceId, InstanceCommand command) implements DriverCommand {}

  /** An instance's answer to the driver's {@code Run}. */
  record Ended(SegmentId segment, SegmentEnd end) implements DriverCommand, Resent {}

  @Override
  public void send(String instanceId, InstanceCommand command) {
    driver.tell(new Forward(instanceId, command));
  }

  @Override
  public void segmentEnded(SegmentId segment, SegmentEnd end) {
    driver.tell(new Ended(segment, end));
  }

  @Override
  public void journaled(String instanceId, List<InstanceEvent> events, Instance before) {
    watchers.journaled(deploymentId, executionId, instanceId, events, before);
  }
}
