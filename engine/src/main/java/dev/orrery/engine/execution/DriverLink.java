package dev.orrery.engine.execution;

import dev.orrery.engine.deployment.DriverCommand;
import dev.orrery.engine.instance.InstanceCommand;
import dev.orrery.engine.instance.InstanceParent;
import dev.orrery.engine.instance.UnstoredOutcomes;
import dev.orrery.engine.instance.state.Instance;
import dev.orrery.engine.instance.state.InstanceEvent;
import dev.orrery.engine.instance.state.InstanceStates;
import dev.orrery.engine.instance.state.SegmentEnd;
import dev.orrery.engine.instance.state.SegmentId;
import dev.orrery.engine.read.activity.ActivityWatchers;
import dev.orrery.engine.store.journal.RetriedMessage;
import java.util.List;
import org.apache.pekko.actor.typed.ActorRef;

/** How an execution's instances reach their driver, and through it each other. */
record DriverLink(
    String deploymentId,
    String executionId,
    InstanceStates states,
    UnstoredOutcomes unstored,
    ActorRef<DriverCommand> driver,
    ActivityWatchers watchers)
    implements InstanceParent {

  /** A command from one instance for another. */
  record Forward(String instanceId, InstanceCommand command) implements DriverCommand {}

  /** An instance's answer to the driver's {@code Run}. */
  record Ended(SegmentId segment, SegmentEnd end) implements DriverCommand, RetriedMessage {}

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
