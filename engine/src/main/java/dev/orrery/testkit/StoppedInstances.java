package dev.orrery.testkit;

import dev.orrery.api.InstanceState;
import dev.orrery.api.OperationRef;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.workflow.lifecycle.StepCollector;
import java.util.HashSet;
import java.util.Set;

/**
 * The instances whose {@code stop} has run while their state still says {@code started}. A workflow
 * need not set states, and {@code restart} does not.
 */
final class StoppedInstances {
  private static final String STOP = StepCollector.LIFECYCLE + "stop";
  private static final String START = StepCollector.LIFECYCLE + "start";

  private final Set<String> ids = new HashSet<>();

  /** Says whether this has stopped an instance. */
  boolean performed(OperationRef operation) {
    return operation.name().equals(STOP) && ids.add(operation.instanceId());
  }

  void succeeded(OperationRef operation) {
    if (operation.name().equals(START)) {
      ids.remove(operation.instanceId());
    }
  }

  /** Once an instance's state has changed, the state tells. */
  void forgetIfNotStarted(DeploymentReplay replay) {
    ids.removeIf(id -> replay.instance(id).state() != InstanceState.STARTED);
  }

  boolean contains(String instanceId) {
    return ids.contains(instanceId);
  }

  void addAll(StoppedInstances others) {
    ids.addAll(others.ids);
  }
}
