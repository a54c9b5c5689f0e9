package dev.orrery.plugins.openstack.link;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.openstack.client.CloudResource;
import dev.orrery.plugins.openstack.client.RequestJson;
import dev.orrery.plugins.openstack.client.ResourceType;
import dev.orrery.plugins.openstack.resource.ResourceSpec;
import java.util.List;
import java.util.stream.Stream;

/** A security group on a port, or on all of a server's. Nova's own action does no more. */
public record SecurityGroupLink(LinkedPorts ports, String group) implements ResourceLink {
  private static final String GROUPS = "security_groups";

  private SecurityGroupLink(LinkedPorts ports, LinkEnds ends) {
    this(ports, ends.id(ResourceType.SECURITY_GROUPS, "security_group_id"));
  }

  public static ResourceLink ofPort(LinkEnds ends) {
    return new SecurityGroupLink(LinkedPorts.ofPort(ends), ends);
  }

  public static ResourceLink ofServer(LinkEnds ends) {
    return new SecurityGroupLink(LinkedPorts.ofServer(ends), ends);
  }

  @Override
  public String describe() {
    return "%s and the security group %s".formatted(ports, group);
  }

  /** A server's ports without port security are passed over, unless it has no others. */
  private List<CloudResource> guarded(ResourceSpec spec) throws InterruptedException {
    List<CloudResource> all = ports.read(spec);
    List<CloudResource> guarded =
        all.stream().filter(port -> !port.text("port_security_enabled").equals("false")).toList();
    if (all.isEmpty()) {
      throw new BadInput(ports + " has no port to put a security group on");
    }
    return guarded.isEmpty() ? all : guarded;
  }

  @Override
  public boolean holds(ResourceSpec spec) throws InterruptedException {
    return guarded(spec).stream().allMatch(port -> port.texts(GROUPS).contains(group));
  }

  @Override
  public void make(ResourceSpec spec) throws InterruptedException {
    for (CloudResource port : guarded(spec)) {
      if (!port.texts(GROUPS).contains(group)) {
        set(spec, port, Stream.concat(port.texts(GROUPS).stream(), Stream.of(group)));
      }
    }
  }

  @Override
  public void undo(ResourceSpec spec) throws InterruptedException {
    for (CloudResource port : ports.read(spec)) {
      if (port.texts(GROUPS).contains(group)) {
        set(spec, port, port.texts(GROUPS).stream().filter(each -> !each.equals(group)));
      }
    }
  }

  private static void set(ResourceSpec spec, CloudResource port, Stream<String> groups)
      throws InterruptedException {
    spec.cloud()
        .updateAsRead(ResourceType.PORTS, port, RequestJson.of(GROUPS, Value.Items.texts(groups)));
  }
}
