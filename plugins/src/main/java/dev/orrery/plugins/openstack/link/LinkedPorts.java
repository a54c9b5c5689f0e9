package dev.orrery.plugins.openstack.link;

import dev.orrery.plugins.openstack.client.CloudResource;
import dev.orrery.plugins.openstack.client.ResourceCollection;
import dev.orrery.plugins.openstack.resource.ResourceSpec;
import java.util.List;

/** The port at one end of a link, or all those of the server there. */
record LinkedPorts(ResourceCollection route, String id) {
  static LinkedPorts ofPort(LinkEnds ends) {
    return new LinkedPorts(ResourceCollection.PORTS, ends.id(ResourceCollection.PORTS, "port_id"));
  }

  static LinkedPorts ofServer(LinkEnds ends) {
    return new LinkedPorts(
        ResourceCollection.SERVERS, ends.id(ResourceCollection.SERVERS, "device_id"));
  }

  List<CloudResource> read(ResourceSpec spec) throws InterruptedException {
    return route == ResourceCollection.PORTS
        ? List.of(spec.cloud().get(route, id))
        : spec.cloud().having(ResourceCollection.PORTS, "device_id", id);
  }

  @Override
  public String toString() {
    return "the " + route.noun() + " " + id;
  }
}
