package dev.orrery.engine.workflow.update;

import dev.orrery.api.InstanceState;
import dev.orrery.dsl.api.RuntimeFacts;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.engine.store.content.PlanRevision;
import dev.orrery.engine.workflow.BuiltInWorkflowContext;
import dev.orrery.engine.workflow.ChangedSecrets;
import dev.orrery.engine.workflow.lifecycle.CurrentInstances;
import dev.orrery.engine.workflow.lifecycle.PendingInstanceWork;
import dev.orrery.engine.workflow.lifecycle.StateLookup;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.function.LongFunction;

/** A deployment as an update finds it. */
public record DeploymentBeforeUpdate(
    CurrentInstances instances,
    PlanRevision revision,
    RuntimeFacts facts,
    Secrecy secrecy,
    ChangedSecrets secrets,
    LongFunction<PlanRevision> numbered) {

  static DeploymentBeforeUpdate of(WorkflowContext context) {
    BuiltInWorkflowContext engine = BuiltInWorkflowContext.of(context);
    return new DeploymentBeforeUpdate(
        CurrentInstances.of(context),
        engine.revision(),
        engine.facts(),
        context.secrecy(),
        engine.changedSecrets(),
        engine::revision);
  }

  Layout layout() {
    return instances.layout();
  }

  Topology topologyOf(long revisionNumber) {
    return instances.earlierLayouts().apply(numbered.apply(revisionNumber)).topology();
  }

  /** Going back cannot restore a secret, so it has no business with those that changed. */
  DeploymentBeforeUpdate withoutChangedSecrets() {
    return new DeploymentBeforeUpdate(
        instances, revision, facts, secrecy, ChangedSecrets.NONE, numbered);
  }

  StateLookup states() {
    return instances.states();
  }

  PendingInstanceWork pendingWork() {
    return new PendingInstanceWork(instances);
  }

  boolean isLive(String instanceId) {
    return states().of(instanceId).isLive();
  }

  /** Whether its {@code create} has begun, and its {@code delete} has not succeeded. */
  boolean hasMadeSomething(String instanceId) {
    return isLive(instanceId) && states().of(instanceId) != InstanceState.INITIALIZING;
  }

  boolean isStarted(String instanceId) {
    return states().of(instanceId) == InstanceState.STARTED;
  }

  /** Whether anything is live, or would be but for an update that did not finish. */
  boolean isInstalled() {
    PendingInstanceWork pendingWork = pendingWork();
    return layout().instances().stream()
        .anyMatch(each -> isLive(each.id()) || pendingWork.workOf(each).isPresent());
  }
}
