package dev.orrery.plugins.openstack.compute;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.openstack.client.Json;
import dev.orrery.plugins.openstack.client.Request;
import dev.orrery.plugins.openstack.client.Resource;
import dev.orrery.plugins.openstack.client.Route;
import dev.orrery.plugins.openstack.resource.NotYet;
import dev.orrery.plugins.openstack.resource.Order;
import java.util.Optional;

/** Starts and stops a server. An external one is only looked at. */
public final class Power {
  private Power() {}

  public static void start(Order order) throws InterruptedException {
    Resource server = order.current(Route.SERVERS);
    String state = "the server %s is %s".formatted(server.id(), server.status());
    if (server.status().equals("ACTIVE") && !server.text(Server.TASK).equals("powering-off")) {
      order.self().setAll(ServerAddresses.of(order, server));
      Passwords.fetch(order, server);
      return;
    } else if (!order.self().isOurs()) {
      throw new BadInput(state + ", and an external server must be ACTIVE");
    } else if (!server.status().matches("ACTIVE|BUILD|SHUTOFF|(HARD_)?REBOOT|MIGRATING")) {
      String fault = server.part("fault").text("message");
      throw new BadInput(fault.isEmpty() ? state : state + ": " + fault);
    } else if (server.status().equals("SHUTOFF") && server.text(Server.TASK).isEmpty()) {
      act(order, server, "os-start");
    }
    throw NotYet.started(state, order.inputs());
  }

  /** Only a server that runs can be stopped. Any other can still be deleted. */
  public static void stop(Order order) throws InterruptedException {
    Optional<String> id = order.self().id().filter(any -> order.self().isOurs());
    Optional<Resource> server =
        id.isPresent() ? order.cloud().find(Route.SERVERS, id.get()) : Optional.empty();
    if (server.filter(each -> each.status().equals("ACTIVE")).isPresent()) {
      if (server.get().text(Server.TASK).isEmpty()) {
        act(order, server.get(), "os-stop");
      }
      throw new NotYet("the server %s is being stopped".formatted(server.get().id()));
    }
  }

  private static void act(Order order, Resource server, String action) throws InterruptedException {
    order
        .cloud()
        .sendIfThere(
            Request.of(
                "POST", Route.SERVERS.at(server.id(), "action"), Json.of(action, Value.none())));
  }
}
