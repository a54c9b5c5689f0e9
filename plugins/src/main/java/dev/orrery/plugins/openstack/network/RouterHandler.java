package dev.orrery.plugins.openstack.network;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.plugins.openstack.client.CloudResource;
import dev.orrery.plugins.openstack.client.RequestJson;
import dev.orrery.plugins.openstack.client.ResourceType;
import dev.orrery.plugins.openstack.resource.ResourceSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A router, its gateway and its static routes. */
public final class RouterHandler implements NeutronHandler {
  private static final String GATEWAY = "external_gateway_info";
  private static final String ROUTES = "routes";

  @Override
  public ResourceType type() {
    return ResourceType.ROUTERS;
  }

  @Override
  public Value.Dict request(ResourceSpec spec) throws InterruptedException {
    InputMap fields = spec.named(type());
    InputMap gateway = fields.map(GATEWAY);
    List<String> networks = new ArrayList<>(relatedExternal(spec));
    spec.idAt(ResourceType.NETWORKS, spec.properties(), "external_network")
        .ifPresent(networks::add);
    spec.idAt(ResourceType.NETWORKS, gateway, "network_name").ifPresent(networks::add);
    spec.idAt(ResourceType.NETWORKS, gateway, "network_id").ifPresent(networks::add);
    if (networks.stream().distinct().count() > 1) {
      throw new BadInput(
          "a router has one external network, but external_network, %s and its relationships name these: %s"
              .formatted(fields.place() + GATEWAY, String.join(", ", networks)));
    }
    return networks.stream()
        .findFirst()
        .or(
            () ->
                spec.provided("ext_network", "id")
                    .filter(any -> spec.properties().isOn("default_to_managers_external_network")))
        .map(id -> gateway.values().without("network_name").with("network_id", Value.of(id)))
        .map(resolved -> fields.values().with(GATEWAY, resolved))
        .orElse(fields.values());
  }

  static List<String> relatedExternal(ResourceSpec spec) throws InterruptedException {
    List<String> external = new ArrayList<>();
    for (String id : spec.self().relatedIds(ResourceType.NETWORKS)) {
      if (spec.cloud().get(ResourceType.NETWORKS, id).is("router:external")) {
        external.add(id);
      }
    }
    return external;
  }

  @Override
  public void adopt(ResourceSpec spec, CloudResource router) throws InterruptedException {
    requireOnNetwork(spec, router, router.part(GATEWAY).text("network_id"), relatedExternal(spec));
  }

  @Override
  public List<String> factNames() {
    return List.of(ROUTES);
  }

  /** Adds those of the input that it lacks, and notes them first, for {@link #removeRoutes}. */
  public static void addRoutes(ResourceSpec spec) throws InterruptedException {
    List<Value> wanted = spec.inputs().list(ROUTES);
    if (wanted.isEmpty()) {
      return;
    }
    CloudResource router = spec.current(ResourceType.ROUTERS);
    List<Value> present = router.items(ROUTES);
    List<Value> lacking = wanted.stream().filter(each -> !present.contains(each)).toList();
    if (!lacking.isEmpty()) {
      Stream<Value> added = Stream.concat(added(spec).stream(), lacking.stream());
      spec.self().set(ROUTES, Value.Items.of(added.distinct()));
      spec.call().checkpoint();
      setRoutes(spec, router, Stream.concat(present.stream(), lacking.stream()));
    }
  }

  public static void removeRoutes(ResourceSpec spec) throws InterruptedException {
    List<Value> added = added(spec);
    Optional<CloudResource> router =
        added.isEmpty()
            ? Optional.empty()
            : spec.cloud().find(ResourceType.ROUTERS, spec.self().requiredId());
    if (router.isPresent()) {
      Stream<Value> others =
          router.get().items(ROUTES).stream().filter(each -> !added.contains(each));
      setRoutes(spec, router.get(), others);
    }
    spec.self().remove(ROUTES);
  }

  private static void setRoutes(ResourceSpec spec, CloudResource router, Stream<Value> routes)
      throws InterruptedException {
    Value.Dict change = RequestJson.of(ROUTES, Value.Items.of(routes));
    spec.cloud().updateAsRead(ResourceType.ROUTERS, router, change);
  }

  private static List<Value> added(ResourceSpec spec) {
    return spec.self().get(ROUTES).orElse(Value.none()) instanceof Value.Items routes
        ? routes.values()
        : List.of();
  }
}
