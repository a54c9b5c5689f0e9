package dev.orrery.plugins.openstack.compute;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.Settings;
import dev.orrery.plugins.openstack.client.Cloud;
import dev.orrery.plugins.openstack.client.Json;
import dev.orrery.plugins.openstack.client.Lookup;
import dev.orrery.plugins.openstack.client.Resource;
import dev.orrery.plugins.openstack.client.Route;
import dev.orrery.plugins.openstack.resource.Order;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A new server's interfaces, in order. */
record Nics(Optional<Resource> management, List<Value.Dict> all) {
  private static final String MANAGEMENT = "management_network_name";
  private static final String NETWORK = "uuid";
  private static final String PORT = "port";
  private static final Map<String, String> CLIENT_NAMES =
      Map.of(
          "net-id", NETWORK, "port-id", PORT, "v4-fixed-ip", "fixed_ip", "v6-fixed-ip", "fixed_ip");

  /** The network whose address is the server's {@code ip}. */
  static Optional<Resource> managementNetwork(Order order) throws InterruptedException {
    Optional<String> named = order.properties().text(MANAGEMENT);
    if (named.isPresent()) {
      // An external network has no prefix.
      Optional<Resource> prefixed =
          new Lookup(order.cloud(), Route.NETWORKS).any(order.prefixed(named.get()), MANAGEMENT);
      return prefixed.isPresent()
          ? prefixed
          : Optional.of(order.resolve(Route.NETWORKS, named.get(), MANAGEMENT));
    }
    Optional<String> provided = order.provided("int_network", "id");
    return provided.isPresent()
        ? Optional.of(
            order.resolve(Route.NETWORKS, provided.get(), "the provider context's int_network"))
        : Optional.empty();
  }

  static Nics of(Order order, Settings fields) throws InterruptedException {
    List<Value.Dict> all = new ArrayList<>();
    Set<String> covered = new HashSet<>();
    Set<String> ports = new LinkedHashSet<>();
    for (Settings given :
        Stream.concat(fields.maps("nics").stream(), fields.maps("networks").stream()).toList()) {
      Settings nic =
          new Settings(given.place(), Json.renamed(Json.stated(given.values()), CLIENT_NAMES));
      Optional<String> network = order.idAt(Route.NETWORKS, nic, NETWORK);
      Optional<String> port = order.idAt(Route.PORTS, nic, PORT);
      network.ifPresent(covered::add);
      port.ifPresent(ports::add);
      Value.Dict resolved =
          network.map(id -> nic.values().with(NETWORK, Value.of(id))).orElse(nic.values());
      all.add(port.map(id -> resolved.with(PORT, Value.of(id))).orElse(resolved));
    }
    List<String> relatedPorts =
        order.self().relatedIds(Route.PORTS).stream().filter(ports::add).toList();
    for (String port : ports) {
      covered.add(order.cloud().get(Route.PORTS, port).text("network_id"));
    }
    order.self().relatedIds(Route.NETWORKS).stream()
        .filter(covered::add)
        .forEach(id -> all.add(Json.of(NETWORK, id)));
    relatedPorts.forEach(id -> all.add(Json.of(PORT, id)));
    Optional<Resource> management = managementNetwork(order);
    management
        .map(Resource::id)
        .filter(covered::add)
        .ifPresent(id -> all.add(0, Json.of(NETWORK, id)));
    return new Nics(management, all);
  }

  /**
   * The request's {@code networks}. From microversion 2.37 it must be there; without it, Nova takes
   * the project's one network, or boots with none.
   */
  Optional<Value> field(Cloud cloud) throws InterruptedException {
    if (!all.isEmpty()) {
      return Optional.of(Json.list(all.stream()));
    } else if (!cloud.speaks(37)) {
      return Optional.empty();
    }
    boolean hasAny =
        !cloud.list(Route.NETWORKS, "project_id", cloud.projectId()).isEmpty()
            || !cloud.list(Route.NETWORKS, "shared", "true").isEmpty();
    return Optional.of(Value.of(hasAny ? "auto" : "none"));
  }
}
