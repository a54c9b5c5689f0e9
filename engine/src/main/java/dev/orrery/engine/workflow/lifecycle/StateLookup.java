package dev.orrery.engine.workflow.lifecycle;

import dev.orrery.api.InstanceState;

/** The state that each instance is in when a schedule begins. */
@FunctionalInterface
public interface StateLookup {
  InstanceState of(String instanceId);
}
