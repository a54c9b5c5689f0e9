package dev.orrery.plugins.openstack.resource;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.ctx.ResourceReader;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.plugins.openstack.client.CloudClient;
import dev.orrery.plugins.openstack.client.CloudResource;
import dev.orrery.plugins.openstack.client.ResourceLookup;
import dev.orrery.plugins.openstack.client.ResourceType;
import dev.orrery.spi.plugin.Invocation;
import java.util.Map;
import java.util.Optional;

/** What one operation asks of the cloud, read alike whichever generation it was written for. */
public record ResourceSpec(
    Invocation call, PluginGeneration generation, CloudClient cloud, ResourceReader resources) {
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

  public ResourceInstance self() {
    return new ResourceInstance(call.subject().runner());
  }

  public InputMap properties() {
    return self().properties();
  }

  public InputMap inputs() {
    return InputMap.inputsOf(call);
  }

  /** The property that describes a resource of this kind. */
  public String propertyOf(ResourceType type) {
    return generation == PluginGeneration.THIRD ? "resource_config" : type.singular();
  }

  /** That property under the input {@code args}. */
  public InputMap fields(ResourceType type) {
    InputMap given = properties().map(propertyOf(type));
    Value.Dict fields =
        generation == PluginGeneration.THIRD
            ? given
                .withoutBlanks()
                .values()
                .without("id")
                .without("kwargs")
                .withAll(given.map("kwargs").values())
            : given.values();
    return given.holding(fields.withAll(inputs().map("args").values())).renamed(SDK_NAMES);
  }

  /** The same, with the name that a new resource gets. */
  public InputMap named(ResourceType type) {
    InputMap fields = fields(type);
    String name =
        fields
            .text("name")
            .or(() -> fields.text("display_name"))
            .or(this::resourceId)
            .orElse(
                String.join(
                    "_", generation.typeOf(type), call.deploymentId(), self().instance().id()));
    boolean keepsItsName =
        properties().isOn("use_external_resource")
            || (generation == PluginGeneration.EARLY
                && (type == ResourceType.IMAGES || type == ResourceType.PROJECTS));
    return fields.holding(
        fields
            .values()
            .without("display_name")
            .with("name", Value.of(keepsItsName ? name : prefixed(name))));
  }

  Optional<String> resourceId() {
    return inputs().text("resource_id").or(() -> properties().text("resource_id"));
  }

  public String prefixed(String name) {
    String prefix =
        InputMap.providerContextOf(call).map("cloudify").text("resources_prefix").orElse("");
    return generation == PluginGeneration.THIRD || name.startsWith(prefix) ? name : prefix + name;
  }

  /** A default resource of the provider context, such as {@code ext_network}. */
  public Optional<String> provided(String resource, String field) {
    return InputMap.providerContextOf(call).map("resources").map(resource).text(field);
  }

  /** The resource that a property names. */
  public CloudResource resolve(ResourceType type, String key, String property)
      throws InterruptedException {
    return new ResourceLookup(cloud, type).one(key, property);
  }

  /** The same, where the name may have got the prefix. An external resource has none. */
  public CloudResource resolvePrefixed(ResourceType type, String key, String property)
      throws InterruptedException {
    Optional<CloudResource> prefixed = new ResourceLookup(cloud, type).any(prefixed(key), property);
    return prefixed.isPresent() ? prefixed.get() : resolve(type, key, property);
  }

  /** The id of what a setting names, if it names anything. */
  public Optional<String> idAt(ResourceType type, InputMap settings, String name)
      throws InterruptedException {
    Optional<String> key = settings.text(name);
    return key.isEmpty()
        ? key
        : Optional.of(resolve(type, key.get(), settings.place() + name).id());
  }

  /** The same, or else the id of the one related resource of that kind. */
  public String idAtOrRelated(ResourceType type, InputMap settings, String name)
      throws InterruptedException {
    String missing = "needs a value, since the node has no relationship to a " + type.noun();
    return idAt(type, settings, name)
        .or(() -> self().relatedId(type))
        .orElseThrow(() -> settings.wrong(name, missing));
  }

  /** The instance's resource as it is now, which must exist. */
  public CloudResource current(ResourceType type) throws InterruptedException {
    return cloud.get(type, self().requiredId());
  }
}
