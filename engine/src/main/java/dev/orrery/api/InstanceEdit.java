package dev.orrery.api;

import dev.orrery.dsl.api.value.Value;
import java.util.Optional;

/**
 * Sets a node instance's state or runtime properties by hand.
 *
 * @param version the latest {@link NodeInstanceInfo#version} that the caller knows of. If the
 *     instance is further, the edit is refused
 * @param runtimeProperties all that it has from now on
 */
public record InstanceEdit(
    String deploymentId,
    String instanceId,
    Optional<Long> version,
    Optional<InstanceState> state,
    Optional<Value.Dict> runtimeProperties,
    String requestedBy) {

  /** The same edit, in another name. */
  public InstanceEdit withRequestedBy(String name) {
    return new InstanceEdit(deploymentId, instanceId, version, state, runtimeProperties, name);
  }
}
