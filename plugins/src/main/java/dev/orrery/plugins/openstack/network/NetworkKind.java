package dev.orrery.plugins.openstack.network;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.openstack.client.RequestJson;
import dev.orrery.plugins.openstack.client.ResourceCollection;
import dev.orrery.plugins.openstack.resource.ResourceSpec;

/** A network. */
public final class NetworkKind implements NeutronKind {
  @Override
  public ResourceCollection route() {
    return ResourceCollection.NETWORKS;
  }

  @Override
  public Value.Dict request(ResourceSpec spec) {
    return RequestJson.of("admin_state_up", Value.of(true)).withAll(spec.named(route()).values());
  }
}
