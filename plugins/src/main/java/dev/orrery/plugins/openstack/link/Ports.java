package dev.orrery.plugins.openstack.link;

import dev.orrery.plugins.openstack.client.Resource;
import dev.orrery.plugins.openstack.client.Route;
import dev.orrery.plugins.openstack.resource.Order;
import java.util.List;

/** The port at one end of a link, or all those of the server there. */
record Ports(Route route, String id) {
  static Ports ofPort(Ends ends) {
    return new Ports(Route.PORTS, ends.id(Route.PORTS, "port_id"));
  }

  static Ports ofServer(Ends ends) {
    return new Ports(Route.SERVERS, ends.id(Route.SERVERS, "device_id"));
  }

  List<Resource> read(Order order) throws InterruptedException {
    return route == Route.PORTS
        ? List.of(order.cloud().get(route, id))
        : order.cloud().having(Route.PORTS, "device_id", id);
  }

  @Override
  public String toString() {
    return "the " + route.noun() + " " + id;
  }
}
