package dev.orrery.engine.workflow.update;

import dev.orrery.api.InstanceState;
import dev.orrery.dsl.api.RuntimeFacts;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.engine.operation.PlanRevision;
import dev.orrery.engine.workflow.EngineContext;
import dev.orrery.engine.workflow.lifecycle.CurrentInstances;
import dev.orrery.engine.workflow.lifecycle.States;
import dev.orrery.spi.workflow.WorkflowContext;

/** A deployment as an update finds it. */
public record Standing(
    CurrentInstances instances, PlanRevision revision, RuntimeFacts facts, Secrecy secrecy) {

  static Standing of(WorkflowContext context) {
    EngineContext engine = EngineContext.of(context);
    return new Standing(
        CurrentInstances.of(context), engine.revision(), engine.facts(), context.secrecy());
  }

  Layout layout() {
    return instances.layout();
  }

  States states() {
    return instances.states();
  }

  Backlog backlog() {
    return new Backlog(instances);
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
    Backlog backlog = backlog();
    return layout().topology().instances().stream()
        .anyMatch(each -> isLive(each.id()) || backlog.workOf(each).isPresent());
  }
}
