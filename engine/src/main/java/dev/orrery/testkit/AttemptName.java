package dev.orrery.testkit;

import dev.orrery.api.OperationRef;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.engine.operation.OperationInvocation;

/**
 * An attempt, named so that it is the same one in another run, where its instance may have another
 * id.
 *
 * @param operation as in {@code web#2.create}, after its deployment's id and a slash if that is not
 *     the simulated one
 * @param number how often the run has called that operation, with this call
 */
record AttemptName(String operation, int number) {
  static String operationOf(OperationInvocation call, String simulatedId) {
    OperationRef ref = call.resolved().ref();
    Layout layout = call.resolved().layout();
    String deployment = call.deploymentId().equals(simulatedId) ? "" : call.deploymentId() + "/";
    String across =
        ref.relationship()
            .map(it -> ">" + indexed(it.targetId(), layout) + "." + it.side().label())
            .orElse("");
    return deployment + indexed(ref.instanceId(), layout) + across + "." + ref.shortName();
  }

  private static String indexed(String instanceId, Layout layout) {
    return layout.find(instanceId).map(it -> it.nodeId() + "#" + it.index()).orElse(instanceId);
  }

  @Override
  public String toString() {
    return "attempt " + number + " of " + operation;
  }
}
