package dev.orrery.plugins.openstack.network;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.Settings;
import dev.orrery.plugins.openstack.client.Resource;
import dev.orrery.plugins.openstack.client.Route;
import dev.orrery.plugins.openstack.resource.Order;

/** A subnet of one network. */
public final class Subnet implements NeutronKind {
  @Override
  public Route route() {
    return Route.SUBNETS;
  }

  @Override
  public Value.Dict request(Order order) throws InterruptedException {
    Settings fields = checked(order);
    int version =
        fields.count("ip_version").orElse(Prefixes.isSixth(fields.text("cidr").orElse("")) ? 6 : 4);
    return fields
        .values()
        .with("ip_version", Value.of(version))
        .with("network_id", Value.of(networkOf(order, fields)));
  }

  private Settings checked(Order order) {
    Settings fields = order.named(route());
    if (!fields.isOn("subnetpool_id") && !fields.isOn("use_default_subnetpool")) {
      fields.required("cidr");
    }
    Prefixes.check(fields, "cidr");
    return fields;
  }

  @Override
  public void adopt(Order order, Resource subnet) {
    requireOnNetwork(
        order, subnet, subnet.text("network_id"), order.self().relatedIds(Route.NETWORKS));
  }

  @Override
  public void validate(Order order) throws InterruptedException {
    checked(order);
    NeutronKind.super.validate(order);
  }
}
