package dev.orrery.plugins.openstack.link;

import dev.orrery.api.Refusal;
import dev.orrery.plugins.openstack.client.Json;
import dev.orrery.plugins.openstack.client.Request;
import dev.orrery.plugins.openstack.client.Route;
import dev.orrery.plugins.openstack.resource.Order;
import dev.orrery.plugins.openstack.resource.Tracked;

/**
 * A router's interface on a subnet, or through a port.
 *
 * @param field {@code subnet_id} or {@code port_id}
 */
public record RouterInterface(String router, String field, String id) implements Link {
  private static final String PORT = "port_id";
  private static final String SUBNET = "subnet_id";

  public static Link between(Ends ends) {
    String router = ends.id(Route.ROUTERS, "router_id");
    if (!ends.order().inputs().isOn(PORT) && ends.find(Route.PORTS).isEmpty()) {
      return new RouterInterface(router, SUBNET, ends.id(Route.SUBNETS, SUBNET));
    }
    return new RouterInterface(router, PORT, ends.id(Route.PORTS, PORT));
  }

  @Override
  public String describe() {
    return "the router %s and the %s %s".formatted(router, field.replace("_id", ""), id);
  }

  @Override
  public boolean holds(Order order) throws InterruptedException {
    return order.cloud().having(Route.PORTS, "device_id", router).stream()
        .filter(
            port -> !port.text("device_owner").matches("network:router_(gateway|centralized_snat)"))
        .anyMatch(
            port ->
                port.id().equals(id)
                    || port.parts("fixed_ips").stream().anyMatch(ip -> ip.text(SUBNET).equals(id)));
  }

  @Override
  public void make(Order order) throws InterruptedException {
    if (Ends.of(order).find(Route.PORTS).filter(port -> !port.isOurs()).isPresent()) {
      throw new Refusal(
          Refusal.Reason.UNSUPPORTED,
          "an external port cannot join a router: Neutron would delete it when it leaves");
    }
    send(order, "add_router_interface");
  }

  /** An external port that is on the router was put there by someone else, and would be deleted. */
  @Override
  public void undo(Order order) throws InterruptedException {
    if (Ends.of(order).find(Route.PORTS).map(Tracked::isOurs).orElse(true)) {
      send(order, "remove_router_interface");
    }
  }

  private void send(Order order, String action) throws InterruptedException {
    order.cloud().send(Request.of("PUT", Route.ROUTERS.at(router, action), Json.of(field, id)));
  }
}
