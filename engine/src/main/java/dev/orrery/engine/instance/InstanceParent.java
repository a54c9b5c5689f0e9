package dev.orrery.engine.instance;

import dev.orrery.engine.instance.state.Instance;
import dev.orrery.engine.instance.state.InstanceEvent;
import dev.orrery.engine.instance.state.InstanceStates;
import dev.orrery.engine.instance.state.SegmentEnd;
import dev.orrery.engine.instance.state.SegmentId;
import java.util.List;

/** An instance's way to the rest of its deployment. Safe to call from any thread. */
public interface InstanceParent {
  String deploymentId();

  InstanceStates states();

  UnstoredOutcomes unstored();

  /** Passes a command to another instance, which is started if it is not running. */
  void send(String instanceId, InstanceCommand command);

  void segmentEnded(SegmentId segment, SegmentEnd end);

  /** Hears of each write once it is durable. */
  void journaled(String instanceId, List<InstanceEvent> events, Instance before);
}
