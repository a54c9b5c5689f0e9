package dev.orrery.plugins.openstack.compute;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.plugins.openstack.client.CloudClient;
import dev.orrery.plugins.openstack.client.CloudResource;
import dev.orrery.plugins.openstack.client.RequestJson;
import dev.orrery.plugins.openstack.client.ResourceType;
import dev.orrery.plugins.openstack.resource.ResourceSpec;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A new server's interfaces, in order. */
record ServerNics(Optional<CloudResource> management, List<Value.Dict> all) {
  private static final String MANAGEMENT = "management_network_name";
  private static final String NETWORK = "uuid";
  private static final String PORT = "port";
  private static final Map<String, String> CLIENT_NAMES =
      Map.of(
          "net-id", NETWORK, "port-id", PORT, "v4-fixed-ip", "fixed_ip", "v6-fixed-ip", "fixed_ip");

  /** The network whose address is the server's {@code ip}. */
  static Optional<CloudResource> managementNetwork(ResourceSpec spec) throws InterruptedException {
    Optional<String> named = spec.properties().text(MANAGEMENT);
    if (named.isPresent()) {
      return Optional.of(spec.resolvePrefixed(ResourceType.NETWORKS, named.get(), MANAGEMENT));
    }
    Optional<String> provided = spec.provided("int_network", "id");
    return provided.isPresent()
        ? Optional.of(
            spec.resolve(
                ResourceType.NETWORKS, provided.get(), "the provider context's int_network"))
        : Optional.empty();
  }

  static ServerNics of(ResourceSpec spec, InputMap fields) throws InterruptedException {
    List<Value.Dict> all = new ArrayList<>();
    Set<String> covered = new HashSet<>();
    Set<String> ports = new LinkedHashSet<>();
    for (InputMap given :
        Stream.concat(fields.maps("nics").stream(), fields.maps("networks").stream()).toList()) {
      InputMap nic = given.withoutBlanks().renamed(CLIENT_NAMES);
      Optional<String> network = spec.idAt(ResourceType.NETWORKS, nic, NETWORK);
      Optional<String> port = spec.idAt(ResourceType.PORTS, nic, PORT);
      network.ifPresent(covered::add);
      port.ifPresent(ports::add);
      Value.Dict resolved =
          network.map(id -> nic.values().with(NETWORK, Value.of(id))).orElse(nic.values());
      all.add(port.map(id -> resolved.with(PORT, Value.of(id))).orElse(resolved));
    }
    List<String> relatedPorts =
        spec.self().relatedIds(ResourceType.PORTS).stream().filter(ports::add).toList();
    for (String port : ports) {
      covered.add(spec.cloud().get(ResourceType.PORTS, port).text("network_id"));
    }
    spec.self().relatedIds(ResourceType.NETWORKS).stream()
        .filter(covered::add)
        .forEach(id -> all.add(RequestJson.of(NETWORK, id)));
    relatedPorts.forEach(id -> all.add(RequestJson.of(PORT, id)));
    Optional<CloudResource> management = managementNetwork(spec);
    management
        .map(CloudResource::id)
        .filter(covered::add)
        .ifPresent(id -> all.add(0, RequestJson.of(NETWORK, id)));
    return new ServerNics(management, all);
  }

  /**
   * The request's {@code networks}. From microversion 2.37 it must be there; without it, Nova takes
   * the project's one network, or boots with none.
   */
  Optional<Value> field(CloudClient cloud) throws InterruptedException {
    if (!all.isEmpty()) {
      return Optional.of(Value.Items.of(all.stream()));
    } else if (!cloud.hasMicroversion(37)) {
      return Optional.empty();
    }
    boolean hasAny =
        !cloud.list(ResourceType.NETWORKS, "project_id", cloud.projectId()).isEmpty()
            || !cloud.list(ResourceType.NETWORKS, "shared", "true").isEmpty();
    return Optional.of(Value.of(hasAny ? "auto" : "none"));
  }
}
