package dev.orrery.plugins.openstack.network;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.Settings;
import dev.orrery.plugins.openstack.client.Route;
import dev.orrery.plugins.openstack.resource.Order;

/** A security group's rule that is a node of its own. */
public final class Rule implements NeutronKind {
  private static final String GROUP = "security_group_id";

  @Override
  public Route route() {
    return Route.RULES;
  }

  @Override
  public Value.Dict request(Order order) throws InterruptedException {
    Settings fields = order.fields(route());
    String group =
        order
            .idAt(Route.SECURITY_GROUPS, fields, GROUP)
            .or(() -> order.self().relatedId(Route.SECURITY_GROUPS))
            .orElseThrow(
                () ->
                    fields.wrong(
                        GROUP,
                        "needs a value, since the node has no relationship to a security group"));
    return SecurityGroup.complete(order, fields).with(GROUP, Value.of(group));
  }
}
