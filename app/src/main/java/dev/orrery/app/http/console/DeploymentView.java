package dev.orrery.app.http.console;

import static dev.orrery.app.support.Futures.await;

import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.Deployments;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.Orrery;
import dev.orrery.api.Outputs;
import dev.orrery.api.audit.Snapshot;
import dev.orrery.dsl.api.plan.Topology;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A deployment as it is, or as it was.
 *
 * @param position that of the last event that it includes, or more
 * @param executions newest first
 */
record DeploymentView(
    long position,
    DeploymentInfo deployment,
    List<ExecutionInfo> executions,
    Topology topology,
    List<NodeInstanceInfo> instances,
    Outputs outputs,
    Outputs capabilities) {

  static DeploymentView now(Orrery engine, String id) {
    Deployments deployments = engine.deployments();
    DeploymentInfo deployment = await(deployments.get(id));
    List<ExecutionInfo> executions = new ArrayList<>(await(engine.executions().list(id)));
    Collections.reverse(executions);
    return new DeploymentView(
        Long.MAX_VALUE,
        deployment,
        executions,
        await(deployments.topology(id)),
        await(deployments.instances(id)),
        await(deployments.outputs(id)),
        await(deployments.capabilities(id)));
  }

  /** Of the executions it has only the latest, as that stood then. */
  static DeploymentView of(Snapshot then) {
    return new DeploymentView(
        then.position(),
        then.deployment(),
        then.execution().stream().toList(),
        then.topology(),
        then.instances(),
        then.outputs(),
        then.capabilities());
  }

  /** The instances at which the latest execution failed, if it did. */
  Set<String> failed() {
    return executions.stream()
        .filter(each -> each.startedAt().isPresent())
        .limit(1)
        .flatMap(each -> each.failures().stream())
        .map(failure -> failure.operation().instanceId())
        .collect(Collectors.toSet());
  }
}
