package dev.orrery.plugins.openstack.network;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.openstack.client.Json;
import dev.orrery.plugins.openstack.client.Route;
import dev.orrery.plugins.openstack.resource.Order;

/** A network. */
public final class Network implements NeutronKind {
  @Override
  public Route route() {
    return Route.NETWORKS;
  }

  @Override
  public Value.Dict request(Order order) {
    return Json.of("admin_state_up", Value.of(true)).withAll(order.named(route()).values());
  }
}
