package dev.orrery.plugins.openstack.compute;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.openstack.client.CloudRequest;
import dev.orrery.plugins.openstack.client.CloudResource;
import dev.orrery.plugins.openstack.client.RequestJson;
import dev.orrery.plugins.openstack.client.ResourceType;
import dev.orrery.plugins.openstack.resource.NotReady;
import dev.orrery.plugins.openstack.resource.ResourceSpec;
import java.util.Optional;

/** Starts and stops a server. An external one is only looked at. */
public final class ServerPower {
  private ServerPower() {}

  public static void start(ResourceSpec spec) throws InterruptedException {
    CloudResource server = spec.current(ResourceType.SERVERS);
    String state = "the server %s is %s".formatted(server.id(), server.status());
    if (server.status().equals("ACTIVE")
        && !server.text(ServerHandler.TASK).equals("powering-off")) {
      spec.self().setAll(ServerAddresses.of(spec, server));
      ServerPassword.fetch(spec, server);
      return;
    } else if (!spec.self().isOurs()) {
      throw new BadInput(state + ", and an external server must be ACTIVE");
    } else if (!server.status().matches("ACTIVE|BUILD|SHUTOFF|(HARD_)?REBOOT|MIGRATING")) {
      String fault = server.part("fault").text("message");
      throw new BadInput(fault.isEmpty() ? state : state + ": " + fault);
    } else if (server.status().equals("SHUTOFF") && server.text(ServerHandler.TASK).isEmpty()) {
      act(spec, server, "os-start");
    }
    throw NotReady.started(state, spec.inputs());
  }

  /** Only a server that runs can be stopped. Any other can still be deleted. */
  public static void stop(ResourceSpec spec) throws InterruptedException {
    Optional<String> id = spec.self().id().filter(any -> spec.self().isOurs());
    Optional<CloudResource> server =
        id.isPresent() ? spec.cloud().find(ResourceType.SERVERS, id.get()) : Optional.empty();
    if (server.filter(each -> each.status().equals("ACTIVE")).isPresent()) {
      if (server.get().text(ServerHandler.TASK).isEmpty()) {
        act(spec, server.get(), "os-stop");
      }
      throw new NotReady("the server %s is being stopped".formatted(server.get().id()));
    }
  }

  private static void act(ResourceSpec spec, CloudResource server, String action)
      throws InterruptedException {
    spec.cloud()
        .sendIfThere(
            CloudRequest.of(
                "POST",
                ResourceType.SERVERS.at(server.id(), "action"),
                RequestJson.of(action, Value.none())));
  }
}
