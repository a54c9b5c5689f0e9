package dev.orrery.plugins.openstack.link;

import dev.orrery.plugins.openstack.client.CloudResource;
import dev.orrery.plugins.openstack.client.ResourceType;
import dev.orrery.plugins.openstack.resource.ResourceSpec;
import java.util.List;

/** The port at one end of a link, or all those of the server there. */
record LinkedPorts(ResourceType type, String id) {
  static LinkedPorts ofPort(LinkEnds ends) {
    return new LinkedPorts(ResourceType.PORTS, ends.id(ResourceType.PORTS, "port_id"));
  }

  static LinkedPorts ofServer(LinkEnds ends) {
    return new LinkedPorts(ResourceType.SERVERS, ends.id(ResourceType.SERVERS, "device_id"));
  }

  List<CloudResource> read(ResourceSpec spec) throws InterruptedException {
    return type == ResourceType.PORTS
        ? List.of(spec.cloud().get(type, id))
        : spec.cloud().having(ResourceType.PORTS, "device_id", id);
  }

  @Override
  public String toString() {
    return "the " + type.noun() + " " + id;
  }
}
