package dev.orrery.plugins.openstack.link;

import dev.orrery.plugins.openstack.client.Json;
import dev.orrery.plugins.openstack.client.Request;
import dev.orrery.plugins.openstack.client.Route;
import dev.orrery.plugins.openstack.resource.NotYet;
import dev.orrery.plugins.openstack.resource.Order;

/** A port as a server's interface. */
public record Nic(String server, String port) implements Link {
  public static Link between(Ends ends) {
    return new Nic(Ports.ofServer(ends).id(), Ports.ofPort(ends).id());
  }

  @Override
  public String describe() {
    return "the server %s and the port %s".formatted(server, port);
  }

  @Override
  public boolean holds(Order order) throws InterruptedException {
    return order.cloud().get(Route.PORTS, port).text("device_id").equals(server);
  }

  @Override
  public void make(Order order) throws InterruptedException {
    order
        .cloud()
        .send(
            Request.of(
                "POST",
                Route.SERVERS.at(server, "os-interface"),
                Json.of("interfaceAttachment", Json.of("port_id", port))));
  }

  /**
   * Deleting a server frees its ports too, so one that cannot let go of a port is not waited for.
   */
  @Override
  public void undo(Order order) throws InterruptedException {
    if (holds(order) && !order.cloud().get(Route.SERVERS, server).status().matches("ERROR|BUILD")) {
      order.cloud().send(Request.of("DELETE", Route.SERVERS.at(server, "os-interface", port)));
      if (holds(order)) {
        throw new NotYet("the port %s is being detached".formatted(port));
      }
    }
  }
}
