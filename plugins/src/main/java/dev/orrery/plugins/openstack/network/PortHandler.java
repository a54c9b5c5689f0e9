package dev.orrery.plugins.openstack.network;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.plugins.openstack.client.CloudResource;
import dev.orrery.plugins.openstack.client.RequestJson;
import dev.orrery.plugins.openstack.client.ResourceType;
import dev.orrery.plugins.openstack.resource.PluginGeneration;
import dev.orrery.plugins.openstack.resource.ResourceSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A port on one network. */
public final class PortHandler implements NeutronHandler {
  private static final String GROUPS = "security_groups";
  private static final String ADDRESSES = "fixed_ips";

  @Override
  public ResourceType type() {
    return ResourceType.PORTS;
  }

  @Override
  public Value.Dict request(ResourceSpec spec) throws InterruptedException {
    InputMap fields = spec.named(type());
    String network = spec.idAtOrRelated(ResourceType.NETWORKS, fields, "network_id");
    Value.Dict request = fields.values().with("network_id", Value.of(network));
    List<Value> addresses = addresses(spec, fields, network);
    if (!addresses.isEmpty()) {
      request = request.with(ADDRESSES, new Value.Items(addresses));
    }
    Set<String> groups =
        SecurityGroupHandler.idsOf(SecurityGroupHandler.keysIn(fields), spec, fields);
    groups.addAll(spec.self().relatedIds(ResourceType.SECURITY_GROUPS));
    // An empty list keeps the project's default group off, as the early releases do.
    return groups.isEmpty() && spec.generation() != PluginGeneration.EARLY
        ? request
        : request.with(GROUPS, Value.Items.texts(groups.stream()));
  }

  /** Those stated, or else one in each related subnet of the port's network. */
  private static List<Value> addresses(ResourceSpec spec, InputMap fields, String network)
      throws InterruptedException {
    List<Value> addresses = new ArrayList<>(fields.list(ADDRESSES));
    List<Value> subnets = new ArrayList<>();
    for (String id : spec.self().relatedIds(ResourceType.SUBNETS)) {
      if (spec.cloud().get(ResourceType.SUBNETS, id).text("network_id").equals(network)) {
        subnets.add(RequestJson.of("subnet_id", id));
      }
    }
    Optional<String> fixed = spec.properties().text("fixed_ip");
    if (fixed.isEmpty()) {
      return addresses.isEmpty() ? subnets : addresses;
    }
    if (fields.maps(ADDRESSES).stream().noneMatch(each -> each.text("ip_address").equals(fixed))) {
      Value.Dict address = RequestJson.of("ip_address", fixed.get());
      addresses.add(
          0, subnets.size() == 1 ? address.withAll((Value.Dict) subnets.get(0)) : address);
    }
    return addresses;
  }

  @Override
  public void adopt(ResourceSpec spec, CloudResource port) {
    requireOnNetwork(
        spec, port, port.text("network_id"), spec.self().relatedIds(ResourceType.NETWORKS));
    spec.fields(type()).refuse("an external port is left as it is", "allowed_address_pairs");
  }

  @Override
  public Value.Dict facts(ResourceSpec spec, CloudResource port) {
    List<String> addresses =
        port.parts(ADDRESSES).stream().map(each -> each.text("ip_address")).toList();
    Value.Dict facts =
        RequestJson.of("mac_address", port.text("mac_address"))
            .with(
                "fixed_ip_address",
                addresses.stream().findFirst().map(Value::of).orElse(Value.none()));
    return spec.generation() == PluginGeneration.EARLY
        ? facts
        : facts
            .with(ADDRESSES, new Value.Items(port.items(ADDRESSES)))
            .withAll(AddressFamilies.of(addresses));
  }

  @Override
  public List<String> factNames() {
    return Stream.concat(
            Stream.of("mac_address", "fixed_ip_address", ADDRESSES), AddressFamilies.NAMES.stream())
        .toList();
  }
}
