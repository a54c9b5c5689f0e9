package dev.orrery.engine.workflow.update;

import dev.orrery.api.InstanceState;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.workflow.lifecycle.States;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.function.Function;

/** A deployment as an update finds it. */
public record Standing(
    Layout layout, States states, Function<String, Value.Dict> systemProperties, Secrecy secrecy) {

  static Standing of(WorkflowContext context) {
    return new Standing(
        context.layout(), context::stateOf, context::systemPropertiesOf, context.secrecy());
  }

  Backlog backlog() {
    return new Backlog(layout, systemProperties);
  }

  boolean isLive(String instanceId) {
    return states.of(instanceId).isLive();
  }

  boolean isStarted(String instanceId) {
    return states.of(instanceId) == InstanceState.STARTED;
  }

  /** Whether anything is live, or would be but for an update that did not finish. */
  boolean isInstalled() {
    Backlog backlog = backlog();
    return layout.topology().instances().stream()
        .anyMatch(each -> isLive(each.id()) || backlog.workOf(each).isPresent());
  }
}
