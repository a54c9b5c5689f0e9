package dev.orrery.plugins.openstack.link;

import dev.orrery.api.Refusal;
import dev.orrery.plugins.openstack.client.RequestJson;
import dev.orrery.plugins.openstack.client.ResourceType;
import dev.orrery.plugins.openstack.resource.ResourceSpec;

/**
 * A router's interface on a subnet, or through a port.
 *
 * @param field {@code subnet_id} or {@code port_id}
 */
public record RouterLink(String router, String field, String id) implements ResourceLink {
  private static final String PORT = "port_id";
  private static final String SUBNET = "subnet_id";

  public static ResourceLink between(LinkEnds ends) {
    String router = ends.id(ResourceType.ROUTERS, "router_id");
    if (!ends.spec().inputs().isOn(PORT) && ends.find(ResourceType.PORTS).isEmpty()) {
      return new RouterLink(router, SUBNET, ends.id(ResourceType.SUBNETS, SUBNET));
    }
    return new RouterLink(router, PORT, ends.id(ResourceType.PORTS, PORT));
  }

  @Override
  public String describe() {
    return "the router %s and the %s %s".formatted(router, field.replace("_id", ""), id);
  }

  @Override
  public boolean holds(ResourceSpec spec) throws InterruptedException {
    return spec.cloud().having(ResourceType.PORTS, "device_id", router).stream()
        .filter(
            port -> !port.text("device_owner").matches("network:router_(gateway|centralized_snat)"))
        .anyMatch(
            port ->
                port.id().equals(id)
                    || port.parts("fixed_ips").stream().anyMatch(ip -> ip.text(SUBNET).equals(id)));
  }

  @Override
  public void make(ResourceSpec spec) throws InterruptedException {
    if (hasExternalPort(spec)) {
      throw Refusal.unsupported(
          "an external port cannot join a router: Neutron would delete it when it leaves");
    }
    send(spec, "add_router_interface");
  }

  /** An external port that is on the router was put there by someone else, and would be deleted. */
  @Override
  public void undo(ResourceSpec spec) throws InterruptedException {
    if (!hasExternalPort(spec)) {
      send(spec, "remove_router_interface");
    }
  }

  private static boolean hasExternalPort(ResourceSpec spec) {
    return LinkEnds.of(spec).find(ResourceType.PORTS).filter(port -> !port.isOurs()).isPresent();
  }

  private void send(ResourceSpec spec, String action) throws InterruptedException {
    spec.cloud().send("PUT", ResourceType.ROUTERS.at(router, action), RequestJson.of(field, id));
  }
}
