package dev.orrery.plugins.openstack.network;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.input.Settings;
import dev.orrery.plugins.openstack.client.Fault;
import dev.orrery.plugins.openstack.client.Json;
import dev.orrery.plugins.openstack.client.Resource;
import dev.orrery.plugins.openstack.client.Route;
import dev.orrery.plugins.openstack.resource.Generation;
import dev.orrery.plugins.openstack.resource.Life;
import dev.orrery.plugins.openstack.resource.Order;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** A security group and its rules. */
public final class SecurityGroup implements NeutronKind {
  private static final String PREFIX = "remote_ip_prefix";
  private static final String GROUP = "remote_group_id";
  private static final String GROUP_NAME = "remote_group_name";
  private static final String GROUP_NODE = "remote_group_node";
  private static final String LOWEST = "port_range_min";
  private static final String HIGHEST = "port_range_max";

  @Override
  public Route route() {
    return Route.SECURITY_GROUPS;
  }

  /** The names or ids in {@code security_groups}, whose items are texts or maps. */
  public static List<String> keysIn(Settings fields) {
    return fields.list("security_groups").stream()
        .map(
            item ->
                item instanceof Value.Dict map
                    ? map.get("id").or(() -> map.get("name")).orElse(map)
                    : item)
        .map(Value::display)
        .toList();
  }

  @Override
  public Value.Dict request(Order order) throws InterruptedException {
    for (Settings rule : order.properties().maps("rules")) {
      complete(order, rule);
    }
    return order.named(route()).values();
  }

  /** A group with half its rules is worse than none, so a refused rule takes the group with it. */
  @Override
  public void finish(Order order, Resource group) throws IOException, InterruptedException {
    if (order.properties().isOn("disable_default_egress_rules")) {
      for (Resource rule : group.parts("security_group_rules")) {
        if (rule.text("direction").equals("egress")
            && rule.text("protocol").isEmpty()
            && rule.text(PREFIX).isEmpty()
            && rule.text(GROUP).isEmpty()) {
          order.cloud().delete(Route.RULES.at(rule.id()));
        }
      }
    }
    try {
      add(order, group.id(), order.properties().maps("rules"));
    } catch (BadInput refused) {
      new Life(this, order).delete();
      throw refused;
    }
  }

  /** The third generation adds its rules in an operation of their own. */
  public static void configure(Order order) throws InterruptedException {
    if (order.self().isOurs()) {
      add(order, order.self().requiredId(), order.inputs().maps("security_group_rules"));
    }
  }

  private static void add(Order order, String groupId, List<Settings> rules)
      throws InterruptedException {
    for (Settings rule : rules) {
      try {
        order
            .cloud()
            .create(
                Route.RULES, complete(order, rule).with("security_group_id", Value.of(groupId)));
      } catch (Fault fault) {
        if (fault.remedy() != Fault.Remedy.CORRECT_REQUEST) {
          throw fault;
        } else if (!fault.type().equals("SecurityGroupRuleExists")) {
          throw new BadInput(StringUtils.chop(rule.place()) + ": " + fault.getMessage());
        }
      }
    }
  }

  static Value.Dict complete(Order order, Settings rule) throws InterruptedException {
    Prefixes.check(rule, PREFIX);
    Optional<String> remote = remoteGroup(order, rule);
    Value.Dict given =
        Json.renamed(rule.values(), Map.of("ether_type", "ethertype"))
            .without(GROUP_NAME)
            .without(GROUP_NODE)
            .without("port");
    Value.Dict request = defaults(order, rule, given).withAll(given);
    Optional<Value> port = rule.get("port");
    if (port.isPresent()) {
      request = request.with(LOWEST, port.get()).with(HIGHEST, port.get());
    }
    return remote.isPresent()
        ? request.without(PREFIX).with(GROUP, Value.of(remote.get()))
        : request;
  }

  private static Value.Dict defaults(Order order, Settings rule, Value.Dict given) {
    boolean sixth =
        given
            .get("ethertype")
            .map(type -> type.display().equalsIgnoreCase("IPv6"))
            .orElse(Prefixes.isSixth(rule.text(PREFIX).orElse("")));
    Value.Dict defaults =
        Json.of("direction", "ingress").with("ethertype", Value.of(sixth ? "IPv6" : "IPv4"));
    if (order.generation() == Generation.THIRD) {
      return defaults;
    }
    defaults =
        defaults
            .with("protocol", Value.of("tcp"))
            .with(PREFIX, Value.of(sixth ? "::/0" : "0.0.0.0/0"));
    return given.get("protocol").map(Value::display).orElse("tcp").matches("(?i)tcp|udp|6|17")
        ? defaults.with(LOWEST, Value.of(1)).with(HIGHEST, Value.of(65535))
        : defaults;
  }

  private static Optional<String> remoteGroup(Order order, Settings rule)
      throws InterruptedException {
    Optional<String> node = rule.text(GROUP_NODE);
    if (node.isEmpty()) {
      return order.idAt(Route.SECURITY_GROUPS, rule, rule.isOn(GROUP_NAME) ? GROUP_NAME : GROUP);
    }
    return Optional.of(
        order.self().related(Route.SECURITY_GROUPS).stream()
            .filter(group -> group.instance().nodeId().equals(node.get()))
            .findFirst()
            .orElseThrow(
                () ->
                    rule.wrong(
                        GROUP_NODE,
                        "must name a security group to which this node has a relationship, not '%s'"
                            .formatted(node.get())))
            .requiredId());
  }

  @Override
  public void validate(Order order) throws InterruptedException {
    Stream.of("rules", "security_group_rules")
        .flatMap(name -> order.properties().maps(name).stream())
        .forEach(rule -> Prefixes.check(rule, PREFIX));
    NeutronKind.super.validate(order);
  }
}
