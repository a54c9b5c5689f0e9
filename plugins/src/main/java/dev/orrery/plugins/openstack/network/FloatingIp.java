package dev.orrery.plugins.openstack.network;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.Settings;
import dev.orrery.plugins.openstack.client.Json;
import dev.orrery.plugins.openstack.client.Resource;
import dev.orrery.plugins.openstack.client.Route;
import dev.orrery.plugins.openstack.resource.Order;
import java.util.List;
import java.util.Optional;

/** An address on an external network. */
public final class FloatingIp implements NeutronKind {
  static final String ADDRESS = "floating_ip_address";
  private static final String NETWORK_ID = "floating_network_id";
  private static final String NETWORK_NAME = "floating_network_name";

  @Override
  public Route route() {
    return Route.FLOATING_IPS;
  }

  @Override
  public Value.Dict request(Order order) throws InterruptedException {
    Settings fields = order.fields(route());
    Optional<String> named =
        order.idAt(Route.NETWORKS, fields, fields.isOn(NETWORK_NAME) ? NETWORK_NAME : NETWORK_ID);
    String network =
        (named.isPresent() ? named : Router.relatedExternal(order).stream().findFirst())
            .or(() -> order.provided("ext_network", "id"))
            .orElseThrow(
                () ->
                    fields.wrong(
                        NETWORK_NAME,
                        "needs a value, since the node has no relationship to an external network"));
    return fields.values().without(NETWORK_NAME).with(NETWORK_ID, Value.of(network));
  }

  @Override
  public Value.Dict facts(Order order, Resource address) {
    return Json.of(ADDRESS, address.text(ADDRESS));
  }

  @Override
  public List<String> factNames() {
    return List.of(ADDRESS);
  }
}
