package dev.orrery.plugins.openstack.resource;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.ctx.Resources;
import dev.orrery.plugins.input.Settings;
import dev.orrery.plugins.openstack.client.Cloud;
import dev.orrery.plugins.openstack.client.Json;
import dev.orrery.plugins.openstack.client.Lookup;
import dev.orrery.plugins.openstack.client.Resource;
import dev.orrery.plugins.openstack.client.Route;
import dev.orrery.spi.plugin.Invocation;
import java.util.Map;
import java.util.Optional;

/** What one operation asks of the cloud, read alike whichever generation it was written for. */
public record Order(Invocation call, Generation generation, Cloud cloud, Resources resources) {
  /** The SDK's names that are not the API's. */
  private static final Map<String, String> SDK_NAMES =
      Map.of(
          "is_admin_state_up", "admin_state_up",
          "is_shared", "shared",
          "is_router_external", "router:external",
          "is_port_security_enabled", "port_security_enabled",
          "is_dhcp_enabled", "enable_dhcp",
          "is_enabled", "enabled",
          "security_group_ids", "security_groups",
          "provider_network_type", "provider:network_type",
          "provider_physical_network", "provider:physical_network",
          "provider_segmentation_id", "provider:segmentation_id");

  public Tracked self() {
    return new Tracked(call.subject().runner());
  }

  public Settings properties() {
    return self().properties();
  }

  public Settings inputs() {
    return Settings.inputsOf(call);
  }

  /** The property that describes a resource of this kind. */
  public String propertyOf(Route route) {
    return generation == Generation.THIRD ? "resource_config" : route.singular();
  }

  /** That property under the input {@code args}. */
  public Settings fields(Route route) {
    Settings given = properties().map(propertyOf(route));
    Value.Dict fields =
        generation == Generation.THIRD
            ? Json.stated(given.values())
                .without("id")
                .without("kwargs")
                .withAll(given.map("kwargs").values())
            : given.values();
    return new Settings(
        given.place(), Json.renamed(fields.withAll(inputs().map("args").values()), SDK_NAMES));
  }

  /** The same, with the name that a new resource gets. */
  public Settings named(Route route) {
    Settings fields = fields(route);
    String name =
        fields
            .text("name")
            .or(() -> fields.text("display_name"))
            .or(this::resourceId)
            .orElse(
                String.join(
                    "_", generation.typeOf(route), call.deploymentId(), self().instance().id()));
    boolean keepsItsName =
        properties().isOn("use_external_resource")
            || (generation == Generation.EARLY
                && (route == Route.IMAGES || route == Route.PROJECTS));
    return new Settings(
        fields.place(),
        fields
            .values()
            .without("display_name")
            .with("name", Value.of(keepsItsName ? name : prefixed(name))));
  }

  Optional<String> resourceId() {
    return inputs().text("resource_id").or(() -> properties().text("resource_id"));
  }

  public String prefixed(String name) {
    String prefix = provider().map("cloudify").text("resources_prefix").orElse("");
    return generation == Generation.THIRD || name.startsWith(prefix) ? name : prefix + name;
  }

  /** A default resource of the provider context, such as {@code ext_network}. */
  public Optional<String> provided(String resource, String field) {
    return provider().map("resources").map(resource).text(field);
  }

  private Settings provider() {
    return new Settings("the provider context's ", call.providerContext());
  }

  /** The resource that a property names. */
  public Resource resolve(Route route, String key, String property) throws InterruptedException {
    return new Lookup(cloud, route).one(key, property);
  }

  /** The id of what a setting names, if it names anything. */
  public Optional<String> idAt(Route route, Settings settings, String name)
      throws InterruptedException {
    Optional<String> key = settings.text(name);
    return key.isEmpty()
        ? key
        : Optional.of(resolve(route, key.get(), settings.place() + name).id());
  }

  /** The instance's resource as it is now, which must exist. */
  public Resource current(Route route) throws InterruptedException {
    return cloud.get(route, self().requiredId());
  }
}
