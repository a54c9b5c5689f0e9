package dev.orrery.plugins.openstack.network;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.Settings;
import dev.orrery.plugins.openstack.client.Json;
import dev.orrery.plugins.openstack.client.Resource;
import dev.orrery.plugins.openstack.client.Route;
import dev.orrery.plugins.openstack.resource.Generation;
import dev.orrery.plugins.openstack.resource.Order;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A port on one network. */
public final class Port implements NeutronKind {
  private static final String GROUPS = "security_groups";
  private static final String ADDRESSES = "fixed_ips";

  @Override
  public Route route() {
    return Route.PORTS;
  }

  @Override
  public Value.Dict request(Order order) throws InterruptedException {
    Settings fields = order.named(route());
    String network = networkOf(order, fields);
    Value.Dict request = fields.values().with("network_id", Value.of(network));
    List<Value> addresses = addresses(order, fields, network);
    if (!addresses.isEmpty()) {
      request = request.with(ADDRESSES, new Value.Items(addresses));
    }
    Set<String> groups = new LinkedHashSet<>();
    for (String key : SecurityGroup.keysIn(fields)) {
      groups.add(order.resolve(Route.SECURITY_GROUPS, key, fields.place() + GROUPS).id());
    }
    groups.addAll(order.self().relatedIds(Route.SECURITY_GROUPS));
    // An empty list keeps the project's default group off, as the early releases do.
    return groups.isEmpty() && order.generation() != Generation.EARLY
        ? request
        : request.with(GROUPS, Json.texts(groups.stream()));
  }

  /** Those stated, or else one in each related subnet of the port's network. */
  private static List<Value> addresses(Order order, Settings fields, String network)
      throws InterruptedException {
    List<Value> addresses = new ArrayList<>(fields.list(ADDRESSES));
    List<Value> subnets = new ArrayList<>();
    for (String id : order.self().relatedIds(Route.SUBNETS)) {
      if (order.cloud().get(Route.SUBNETS, id).text("network_id").equals(network)) {
        subnets.add(Json.of("subnet_id", id));
      }
    }
    Optional<String> fixed = order.properties().text("fixed_ip");
    if (fixed.isEmpty()) {
      return addresses.isEmpty() ? subnets : addresses;
    }
    if (fields.maps(ADDRESSES).stream().noneMatch(each -> each.text("ip_address").equals(fixed))) {
      Value.Dict address = Json.of("ip_address", fixed.get());
      addresses.add(
          0, subnets.size() == 1 ? address.withAll((Value.Dict) subnets.get(0)) : address);
    }
    return addresses;
  }

  @Override
  public void adopt(Order order, Resource port) {
    requireOnNetwork(order, port, port.text("network_id"), order.self().relatedIds(Route.NETWORKS));
    order.fields(route()).refuse("an external port is left as it is", "allowed_address_pairs");
  }

  @Override
  public Value.Dict facts(Order order, Resource port) {
    List<String> addresses =
        port.parts(ADDRESSES).stream().map(each -> each.text("ip_address")).toList();
    Value.Dict facts =
        Json.of("mac_address", port.text("mac_address"))
            .with(
                "fixed_ip_address",
                addresses.stream().findFirst().map(Value::of).orElse(Value.none()));
    return order.generation() == Generation.EARLY
        ? facts
        : facts
            .with(ADDRESSES, new Value.Items(port.items(ADDRESSES)))
            .withAll(Families.of(addresses));
  }

  @Override
  public List<String> factNames() {
    return Stream.concat(
            Stream.of("mac_address", "fixed_ip_address", ADDRESSES), Families.NAMES.stream())
        .toList();
  }
}
