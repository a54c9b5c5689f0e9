package dev.orrery.plugins.openstack.link;

import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.openstack.client.Json;
import dev.orrery.plugins.openstack.client.Resource;
import dev.orrery.plugins.openstack.client.Route;
import dev.orrery.plugins.openstack.resource.Order;
import java.util.List;
import java.util.stream.Stream;

/** A security group on a port, or on all of a server's. Nova's own action does no more. */
public final class Membership implements Link {
  private static final String GROUPS = "security_groups";

  private final Ports ports;
  private final String group;

  private Membership(Ports ports, Ends ends) {
    this.ports = ports;
    this.group = ends.id(Route.SECURITY_GROUPS, "security_group_id");
  }

  public static Link ofPort(Ends ends) {
    return new Membership(Ports.ofPort(ends), ends);
  }

  public static Link ofServer(Ends ends) {
    return new Membership(Ports.ofServer(ends), ends);
  }

  @Override
  public String describe() {
    return "%s and the security group %s".formatted(ports, group);
  }

  /** A server's ports without port security are passed over, unless it has no others. */
  private List<Resource> guarded(Order order) throws InterruptedException {
    List<Resource> all = ports.read(order);
    List<Resource> guarded =
        all.stream().filter(port -> !port.text("port_security_enabled").equals("false")).toList();
    if (all.isEmpty()) {
      throw new BadInput(ports + " has no port to put a security group on");
    }
    return guarded.isEmpty() ? all : guarded;
  }

  @Override
  public boolean holds(Order order) throws InterruptedException {
    return guarded(order).stream().allMatch(port -> port.texts(GROUPS).contains(group));
  }

  @Override
  public void make(Order order) throws InterruptedException {
    for (Resource port : guarded(order)) {
      if (!port.texts(GROUPS).contains(group)) {
        set(order, port, Stream.concat(port.texts(GROUPS).stream(), Stream.of(group)));
      }
    }
  }

  @Override
  public void undo(Order order) throws InterruptedException {
    for (Resource port : ports.read(order)) {
      if (port.texts(GROUPS).contains(group)) {
        set(order, port, port.texts(GROUPS).stream().filter(each -> !each.equals(group)));
      }
    }
  }

  private static void set(Order order, Resource port, Stream<String> groups)
      throws InterruptedException {
    order.cloud().updateAsRead(Route.PORTS, port, Json.of(GROUPS, Json.texts(groups)));
  }
}
