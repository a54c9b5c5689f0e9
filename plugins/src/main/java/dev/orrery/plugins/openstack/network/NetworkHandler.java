package dev.orrery.plugins.openstack.network;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.openstack.client.RequestJson;
import dev.orrery.plugins.openstack.client.ResourceType;
import dev.orrery.plugins.openstack.resource.ResourceSpec;

/** A network. */
public final class NetworkHandler implements NeutronHandler {
  @Override
  public ResourceType type() {
    return ResourceType.NETWORKS;
  }

  @Override
  public Value.Dict request(ResourceSpec spec) {
    return RequestJson.of("admin_state_up", Value.of(true)).withAll(spec.named(type()).values());
  }
}
