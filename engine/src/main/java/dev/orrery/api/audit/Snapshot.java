package dev.orrery.api.audit;

import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.Outputs;
import dev.orrery.dsl.api.plan.Topology;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * A deployment at one moment. A deleted one shows its instances as it left them.
 *
 * @param position that of the last event that it includes
 * @param time that event's time
 * @param execution the latest that had started, as it stood then
 */
public record Snapshot(
    long position,
    Instant time,
    DeploymentInfo deployment,
    Optional<ExecutionInfo> execution,
    Topology topology,
    List<NodeInstanceInfo> instances,
    Outputs outputs,
    Outputs capabilities) {
  public Snapshot {
    instances = List.copyOf(instances);
  }
}
