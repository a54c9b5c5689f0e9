package dev.orrery.plugins.openstack.network;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.plugins.openstack.client.CloudFault;
import dev.orrery.plugins.openstack.client.CloudResource;
import dev.orrery.plugins.openstack.client.RequestJson;
import dev.orrery.plugins.openstack.client.ResourceType;
import dev.orrery.plugins.openstack.resource.PluginGeneration;
import dev.orrery.plugins.openstack.resource.ResourceInstance;
import dev.orrery.plugins.openstack.resource.ResourceLifecycle;
import dev.orrery.plugins.openstack.resource.ResourceSpec;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** A security group and its rules. */
public final class SecurityGroupHandler implements NeutronHandler {
  private static final String PREFIX = "remote_ip_prefix";
  private static final String GROUP = "remote_group_id";
  private static final String GROUP_NAME = "remote_group_name";
  private static final String GROUP_NODE = "remote_group_node";
  private static final String LOWEST = "port_range_min";
  private static final String HIGHEST = "port_range_max";

  @Override
  public ResourceType type() {
    return ResourceType.SECURITY_GROUPS;
  }

  /** The names or ids in {@code security_groups}, whose items are texts or maps. */
  public static List<String> keysIn(InputMap fields) {
    return fields.list("security_groups").stream()
        .map(
            item ->
                item instanceof Value.Dict map
                    ? map.get("id").or(() -> map.get("name")).orElse(map)
                    : item)
        .map(Value::display)
        .toList();
  }

  /** The ids of the groups with these names or ids, in their order. */
  public static Set<String> idsOf(List<String> keys, ResourceSpec spec, InputMap fields)
      throws InterruptedException {
    String property = fields.place() + "security_groups";
    Set<String> ids = new LinkedHashSet<>();
    for (String key : keys) {
      ids.add(spec.resolve(ResourceType.SECURITY_GROUPS, key, property).id());
    }
    return ids;
  }

  @Override
  public Value.Dict request(ResourceSpec spec) throws InterruptedException {
    for (InputMap rule : spec.properties().maps("rules")) {
      complete(spec, rule);
    }
    return spec.named(type()).values();
  }

  /** A group with half its rules is worse than none, so a refused rule takes the group with it. */
  @Override
  public void finish(ResourceSpec spec, CloudResource group)
      throws IOException, InterruptedException {
    if (spec.properties().isOn("disable_default_egress_rules")) {
      for (CloudResource rule : group.parts("security_group_rules")) {
        if (rule.text("direction").equals("egress")
            && rule.text("protocol").isEmpty()
            && rule.text(PREFIX).isEmpty()
            && rule.text(GROUP).isEmpty()) {
          spec.cloud().delete(ResourceType.RULES.at(rule.id()));
        }
      }
    }
    try {
      add(spec, group.id(), spec.properties().maps("rules"));
    } catch (BadInput refused) {
      new ResourceLifecycle(this, spec).delete();
      throw refused;
    }
  }

  /** The third generation adds its rules in an operation of their own. */
  public static void configure(ResourceSpec spec) throws InterruptedException {
    if (spec.self().isOurs()) {
      add(spec, spec.self().requiredId(), spec.inputs().maps("security_group_rules"));
    }
  }

  private static void add(ResourceSpec spec, String groupId, List<InputMap> rules)
      throws InterruptedException {
    for (InputMap rule : rules) {
      try {
        spec.cloud()
            .create(
                ResourceType.RULES,
                complete(spec, rule).with("security_group_id", Value.of(groupId)));
      } catch (CloudFault fault) {
        if (fault.remedy() != CloudFault.Remedy.CORRECT_REQUEST) {
          throw fault;
        } else if (!fault.type().equals("SecurityGroupRuleExists")) {
          throw new BadInput(StringUtils.chop(rule.place()) + ": " + fault.getMessage());
        }
      }
    }
  }

  static Value.Dict complete(ResourceSpec spec, InputMap rule) throws InterruptedException {
    CidrRanges.check(rule, PREFIX);
    Optional<String> remote = remoteGroup(spec, rule);
    Value.Dict given =
        rule.renamed(Map.of("ether_type", "ethertype"))
            .values()
            .without(GROUP_NAME)
            .without(GROUP_NODE)
            .without("port");
    Value.Dict request = defaults(spec, rule, given).withAll(given);
    Optional<Value> port = rule.get("port");
    if (port.isPresent()) {
      request = request.with(LOWEST, port.get()).with(HIGHEST, port.get());
    }
    return remote.isPresent()
        ? request.without(PREFIX).with(GROUP, Value.of(remote.get()))
        : request;
  }

  private static Value.Dict defaults(ResourceSpec spec, InputMap rule, Value.Dict given) {
    boolean ipv6 =
        given
            .get("ethertype")
            .map(type -> type.display().equalsIgnoreCase("IPv6"))
            .orElse(CidrRanges.isIpv6(rule.text(PREFIX).orElse("")));
    Value.Dict defaults =
        RequestJson.of("direction", "ingress").with("ethertype", Value.of(ipv6 ? "IPv6" : "IPv4"));
    if (spec.generation() == PluginGeneration.THIRD) {
      return defaults;
    }
    defaults =
        defaults
            .with("protocol", Value.of("tcp"))
            .with(PREFIX, Value.of(ipv6 ? "::/0" : "0.0.0.0/0"));
    return given.get("protocol").map(Value::display).orElse("tcp").matches("(?i)tcp|udp|6|17")
        ? defaults.with(LOWEST, Value.of(1)).with(HIGHEST, Value.of(65535))
        : defaults;
  }

  private static Optional<String> remoteGroup(ResourceSpec spec, InputMap rule)
      throws InterruptedException {
    Optional<String> node = rule.text(GROUP_NODE);
    if (node.isEmpty()) {
      return spec.idAt(
          ResourceType.SECURITY_GROUPS, rule, rule.isOn(GROUP_NAME) ? GROUP_NAME : GROUP);
    }
    for (ResourceInstance group : spec.self().related(ResourceType.SECURITY_GROUPS)) {
      if (group.instance().nodeId().equals(node.get())) {
        return Optional.of(group.requiredId());
      }
    }
    String rest = "must name a security group to which this node has a relationship, not '%s'";
    throw rule.wrong(GROUP_NODE, rest.formatted(node.get()));
  }

  @Override
  public void validate(ResourceSpec spec) throws InterruptedException {
    Stream.of("rules", "security_group_rules")
        .flatMap(name -> spec.properties().maps(name).stream())
        .forEach(rule -> CidrRanges.check(rule, PREFIX));
    NeutronHandler.super.validate(spec);
  }
}
