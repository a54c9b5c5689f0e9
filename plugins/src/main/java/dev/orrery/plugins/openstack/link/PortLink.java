package dev.orrery.plugins.openstack.link;

import dev.orrery.plugins.openstack.client.CloudRequest;
import dev.orrery.plugins.openstack.client.RequestJson;
import dev.orrery.plugins.openstack.client.ResourceType;
import dev.orrery.plugins.openstack.resource.NotReady;
import dev.orrery.plugins.openstack.resource.ResourceSpec;

/** A port as a server's interface. */
public record PortLink(String server, String port) implements ResourceLink {
  public static ResourceLink between(LinkEnds ends) {
    return new PortLink(LinkedPorts.ofServer(ends).id(), LinkedPorts.ofPort(ends).id());
  }

  @Override
  public String describe() {
    return "the server %s and the port %s".formatted(server, port);
  }

  @Override
  public boolean holds(ResourceSpec spec) throws InterruptedException {
    return spec.cloud().get(ResourceType.PORTS, port).text("device_id").equals(server);
  }

  @Override
  public void make(ResourceSpec spec) throws InterruptedException {
    spec.cloud()
        .send(
            "POST",
            ResourceType.SERVERS.at(server, "os-interface"),
            RequestJson.of("interfaceAttachment", RequestJson.of("port_id", port)));
  }

  /** A server that cannot detach a port is not waited for: deleting it frees the port. */
  @Override
  public void undo(ResourceSpec spec) throws InterruptedException {
    if (holds(spec)
        && !spec.cloud().get(ResourceType.SERVERS, server).status().matches("ERROR|BUILD")) {
      spec.cloud()
          .send(CloudRequest.of("DELETE", ResourceType.SERVERS.at(server, "os-interface", port)));
      if (holds(spec)) {
        throw new NotReady("the port %s is being detached".formatted(port));
      }
    }
  }
}
