package dev.orrery.spi.workflow;

import dev.orrery.api.InstanceState;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.value.Value;
import java.util.List;

/** What a workflow decides by. Nothing runs while it is asked. */
public interface WorkflowContext {
  /** The deployment's plan and instances, as the last phase left them. */
  Layout layout();

  InstanceState stateOf(String instanceId);

  Value.Dict runtimePropertiesOf(String instanceId);

  /** Every declared parameter, given or default. */
  Value.Dict parameters();

  /** The results of this execution's phases so far, oldest first. */
  List<PhaseResult> earlier();

  /** An id that no instance has had, for a phase that adds an instance of this node or group. */
  String newInstanceId(String name);
}
