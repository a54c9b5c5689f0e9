package dev.orrery.plugins.openstack.network;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.input.Settings;
import dev.orrery.plugins.openstack.client.Json;
import dev.orrery.plugins.openstack.client.Resource;
import dev.orrery.plugins.openstack.client.Route;
import dev.orrery.plugins.openstack.resource.Order;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A router, its gateway and its static routes. */
public final class Router implements NeutronKind {
  private static final String GATEWAY = "external_gateway_info";
  private static final String ROUTES = "routes";

  @Override
  public Route route() {
    return Route.ROUTERS;
  }

  @Override
  public Value.Dict request(Order order) throws InterruptedException {
    Settings fields = order.named(route());
    Settings gateway = fields.map(GATEWAY);
    List<String> networks = new ArrayList<>(relatedExternal(order));
    order.idAt(Route.NETWORKS, order.properties(), "external_network").ifPresent(networks::add);
    order.idAt(Route.NETWORKS, gateway, "network_name").ifPresent(networks::add);
    order.idAt(Route.NETWORKS, gateway, "network_id").ifPresent(networks::add);
    if (networks.stream().distinct().count() > 1) {
      throw new BadInput(
          "a router has one external network, but external_network, %s and its relationships name these: %s"
              .formatted(fields.place() + GATEWAY, String.join(", ", networks)));
    }
    return networks.stream()
        .findFirst()
        .or(
            () ->
                order
                    .provided("ext_network", "id")
                    .filter(any -> order.properties().isOn("default_to_managers_external_network")))
        .map(
            id ->
                fields
                    .values()
                    .with(
                        GATEWAY,
                        gateway.values().without("network_name").with("network_id", Value.of(id))))
        .orElse(fields.values());
  }

  static List<String> relatedExternal(Order order) throws InterruptedException {
    List<String> external = new ArrayList<>();
    for (String id : order.self().relatedIds(Route.NETWORKS)) {
      if (order.cloud().get(Route.NETWORKS, id).is("router:external")) {
        external.add(id);
      }
    }
    return external;
  }

  @Override
  public void adopt(Order order, Resource router) throws InterruptedException {
    requireOnNetwork(
        order, router, router.part(GATEWAY).text("network_id"), relatedExternal(order));
  }

  @Override
  public List<String> factNames() {
    return List.of(ROUTES);
  }

  /** Adds those of the input that it lacks, and notes them first, for {@link #removeRoutes}. */
  public static void addRoutes(Order order) throws InterruptedException {
    List<Value> wanted = order.inputs().list(ROUTES);
    if (wanted.isEmpty()) {
      return;
    }
    Resource router = order.current(Route.ROUTERS);
    List<Value> present = router.items(ROUTES);
    List<Value> lacking = wanted.stream().filter(each -> !present.contains(each)).toList();
    if (!lacking.isEmpty()) {
      order
          .self()
          .setAll(
              Json.of(
                  ROUTES,
                  Json.list(Stream.concat(added(order).stream(), lacking.stream()).distinct())));
      order.call().checkpoint();
      order
          .cloud()
          .updateAsRead(
              Route.ROUTERS,
              router,
              Json.of(ROUTES, Json.list(Stream.concat(present.stream(), lacking.stream()))));
    }
  }

  public static void removeRoutes(Order order) throws InterruptedException {
    List<Value> added = added(order);
    Optional<Resource> router =
        added.isEmpty()
            ? Optional.empty()
            : order.cloud().find(Route.ROUTERS, order.self().requiredId());
    if (router.isPresent()) {
      Stream<Value> others =
          router.get().items(ROUTES).stream().filter(each -> !added.contains(each));
      order.cloud().updateAsRead(Route.ROUTERS, router.get(), Json.of(ROUTES, Json.list(others)));
    }
    order.self().remove(ROUTES);
  }

  private static List<Value> added(Order order) {
    return order.self().get(ROUTES).orElse(Value.none()) instanceof Value.Items routes
        ? routes.values()
        : List.of();
  }
}
