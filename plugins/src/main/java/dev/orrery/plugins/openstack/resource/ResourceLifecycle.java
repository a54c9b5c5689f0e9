package dev.orrery.plugins.openstack.resource;

import dev.orrery.api.LogLevel;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.plugins.openstack.client.CloudFault;
import dev.orrery.plugins.openstack.client.CloudResource;
import dev.orrery.plugins.openstack.client.RequestJson;
import dev.orrery.plugins.openstack.client.ResourceLookup;
import dev.orrery.plugins.openstack.client.ResourceType;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * Creates a resource once, whatever happens, and deletes only what it created.
 *
 * <p>No OpenStack request has an idempotency key. So a marker is journaled first and sent with the
 * request, and every attempt searches for it before it asks again.
 */
public record ResourceLifecycle(ResourceHandler handler, ResourceSpec spec) {
  private static final String EXTERNAL = "use_external_resource";
  private static final String WHOLE = "external_resource";
  private static final String CONDITIONAL = "conditionally_created";

  public void create() throws IOException, InterruptedException {
    // Ours comes first: taken for an external one, it would never be deleted.
    Optional<CloudResource> external = spec.self().isOurs() ? Optional.empty() : external();
    if (external.isPresent()) {
      handler.adopt(spec, external.get());
      record(external.get());
      recordScope();
      spec.self().set(WHOLE, external.get().fields());
      return;
    }
    CloudResource resource = ensure();
    record(resource);
    if (spec.properties().isOn(EXTERNAL)) {
      spec.self().set(CONDITIONAL, Value.of(true));
    }
    handler.finish(spec, resource);
  }

  private CloudResource ensure() throws IOException, InterruptedException {
    ResourceInstance self = spec.self();
    Optional<String> earlier = self.text(ResourceInstance.MARKER);
    String marker = earlier.isPresent() ? earlier.get() : handler.marker(spec, word());
    List<CloudResource> found = ours(marker);
    if (found.isEmpty()) {
      Value.Dict request = handler.request(spec);
      self.set(ResourceInstance.MARKER, marker);
      recordScope();
      spec.call().checkpoint();
      CloudResource made = sendCreate(request, marker, earlier.isEmpty());
      spec.call()
          .log(
              LogLevel.INFO,
              "created the %s %s".formatted(handler.type().noun(), handler.idOf(made)));
      // A request that timed out may have landed since the search.
      found =
          earlier.isEmpty()
              ? List.of(made)
              : distinct(Stream.concat(Stream.of(made), handler.search(spec, marker).stream()));
    }
    self.set(ResourceInstance.MARKER, marker);
    if (self.scope().isEmpty()) {
      recordScope();
    }
    for (CloudResource surplus : found.subList(1, found.size())) {
      self.set(spec.generation().property("id"), handler.idOf(found.get(0)));
      handler.delete(spec, surplus);
    }
    return found.get(0);
  }

  private void recordScope() throws InterruptedException {
    spec.self().placeIn(spec.cloud().scopeOf(handler.type()));
  }

  private CloudResource sendCreate(Value.Dict request, String marker, boolean isFirst)
      throws IOException, InterruptedException {
    try {
      return handler.create(spec, request, marker);
    } catch (CloudFault fault) {
      if (fault.remedy() == CloudFault.Remedy.RETRY) {
        throw fault;
      } else if (isFirst) {
        // Nothing was made, so whatever has that name later is not ours.
        forget();
        throw fault;
      }
      // It may have collided with our own earlier request.
      return handler.search(spec, marker).stream().findFirst().orElseThrow(() -> fault);
    }
  }

  /** The same for every attempt in this life of the instance, even if the journal lost one. */
  private String word() {
    return spec.self()
        .instance()
        .keepsakes()
        .keep("openstack-marker", "orrery-" + UUID.randomUUID().toString().replace("-", ""));
  }

  /** The one whose id was saved comes first. It is ours even if someone has edited its marker. */
  private List<CloudResource> ours(String marker) throws InterruptedException {
    Optional<String> id =
        spec.self()
            .id()
            .filter(any -> spec.self().isOurs() && handler.type() != ResourceType.KEY_PAIRS);
    Optional<CloudResource> saved =
        id.isPresent() ? spec.cloud().find(handler.type(), id.get()) : Optional.empty();
    return distinct(Stream.concat(saved.stream(), handler.search(spec, marker).stream()));
  }

  private List<CloudResource> distinct(Stream<CloudResource> resources) {
    Map<String, CloudResource> byId = new LinkedHashMap<>();
    resources.forEach(each -> byId.putIfAbsent(handler.idOf(each), each));
    return List.copyOf(byId.values());
  }

  /** The existing resource that the node stands for, unless one is to be made. */
  private Optional<CloudResource> external() throws InterruptedException {
    InputMap properties = spec.properties();
    if (!properties.isOn(EXTERNAL)) {
      return Optional.empty();
    }
    boolean isThird = spec.generation() == PluginGeneration.THIRD;
    InputMap config = properties.map(spec.propertyOf(handler.type()));
    Optional<String> key =
        spec.resourceId()
            .or(() -> config.firstText(Stream.of("id", "name", "floating_ip_address")));
    String property = isThird ? "resource_config.id or name" : "resource_id";
    ResourceLookup lookup = new ResourceLookup(spec.cloud(), handler.type());
    if (properties.isOn("create_if_missing")) {
      return key.isPresent() ? lookup.any(key.get(), property) : Optional.empty();
    }
    return Optional.of(
        lookup.one(
            key.orElseThrow(
                () -> new BadInput(property + " needs a value, since " + EXTERNAL + " is true")),
            property));
  }

  private void record(CloudResource resource) throws InterruptedException {
    PluginGeneration generation = spec.generation();
    Value.Dict identity =
        RequestJson.of(generation.property("id"), handler.idOf(resource))
            .with(generation.property("type"), Value.of(generation.typeOf(handler.type())));
    spec.self()
        .setAll(
            resource.name().isEmpty()
                ? identity
                : identity.with(generation.property("name"), Value.of(resource.name())));
    spec.self().setAll(handler.facts(spec, resource));
  }

  public void delete() throws IOException, InterruptedException {
    Optional<String> marker = spec.self().text(ResourceInstance.MARKER);
    if (marker.isPresent()) {
      for (CloudResource resource : ours(marker.get())) {
        try {
          handler.delete(spec, resource);
        } catch (NotReady going) {
          // This account has seen it, so the next attempt may believe it that it has gone.
          recordScope();
          throw going;
        }
      }
    }
    forget();
  }

  private void forget() throws IOException, InterruptedException {
    Stream.of(
            Stream.of("id", "type", "name").map(spec.generation()::property),
            Stream.of(ResourceInstance.MARKER, ResourceInstance.SCOPE, WHOLE, CONDITIONAL),
            handler.factNames().stream())
        .flatMap(names -> names)
        .forEach(spec.self()::remove);
    spec.call().checkpoint();
    handler.cleanUp(spec);
  }

  public void validate() throws IOException, InterruptedException {
    if (spec.self().isOurs()) {
      return;
    }
    Optional<CloudResource> external = external();
    if (external.isPresent()) {
      handler.adopt(spec, external.get());
    } else {
      handler.validate(spec);
    }
  }

  /** Throws {@link UnhealthyResource} if the resource is gone or has failed. */
  public void check() throws InterruptedException {
    String id =
        spec.self()
            .id()
            .orElseThrow(
                () -> new UnhealthyResource(spec.self().instance().id() + " has no resource"));
    Optional<String> problem =
        spec.cloud()
            .find(handler.type(), id)
            .map(handler::problemOf)
            .orElse(Optional.of("no longer exists"));
    if (problem.isPresent()) {
      throw new UnhealthyResource(
          "the %s %s %s".formatted(handler.type().noun(), id, problem.get()));
    }
  }
}
