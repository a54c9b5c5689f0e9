package dev.orrery.plugins.openstack.network;

import dev.orrery.api.LogLevel;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.input.Settings;
import dev.orrery.plugins.openstack.client.Resource;
import dev.orrery.plugins.openstack.client.Route;
import dev.orrery.plugins.openstack.resource.Kind;
import dev.orrery.plugins.openstack.resource.Order;
import dev.orrery.plugins.openstack.resource.Quotas;
import java.util.List;

/** Neutron takes no tags at creation, so the marker shares the description with the user's text. */
interface NeutronKind extends Kind {
  int LONGEST_DESCRIPTION = 255;

  @Override
  default String marker(Order order, String word) {
    String given =
        order
            .fields(route())
            .text("description")
            .or(() -> order.properties().text("description"))
            .orElse("")
            .strip();
    String suffix = " (" + word + ")";
    int room = LONGEST_DESCRIPTION - suffix.length();
    if (given.codePointCount(0, given.length()) > room) {
      order
          .call()
          .log(
              LogLevel.WARNING,
              "the description is cut to %d characters, to make room for a marker".formatted(room));
      given = given.substring(0, given.offsetByCodePoints(0, room));
    }
    return given.isEmpty() ? word : given + suffix;
  }

  @Override
  default Resource create(Order order, Value.Dict request, String marker)
      throws InterruptedException {
    return order.cloud().create(route(), request.with("description", Value.of(marker)));
  }

  @Override
  default List<Resource> search(Order order, String marker) throws InterruptedException {
    return order.cloud().having(route(), "description", marker);
  }

  @Override
  default void validate(Order order) throws InterruptedException {
    Quotas.requireRoom(order.cloud(), route());
  }

  /** The network that a field names, or else the related one. */
  default String networkOf(Order order, Settings fields) throws InterruptedException {
    return order
        .idAt(Route.NETWORKS, fields, "network_id")
        .or(() -> order.self().relatedId(Route.NETWORKS))
        .orElseThrow(
            () ->
                fields.wrong(
                    "network_id",
                    "needs a value, since the node has no relationship to a network"));
  }

  /** An external resource cannot be moved to where the blueprint has it. */
  default void requireOnNetwork(
      Order order, Resource resource, String actual, List<String> related) {
    if (!related.isEmpty() && !related.contains(actual)) {
      throw new BadInput(
          "the external %s %s is not on the network %s, to which %s has a relationship"
              .formatted(
                  route().noun(), resource.id(), related.get(0), order.self().instance().nodeId()));
    }
  }
}
