package dev.orrery.plugins.openstack.resource;

import dev.orrery.api.LogLevel;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.input.Settings;
import dev.orrery.plugins.openstack.client.Fault;
import dev.orrery.plugins.openstack.client.Json;
import dev.orrery.plugins.openstack.client.Lookup;
import dev.orrery.plugins.openstack.client.Resource;
import dev.orrery.plugins.openstack.client.Route;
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
public record Life(Kind kind, Order order) {
  private static final String EXTERNAL = "use_external_resource";
  private static final String WHOLE = "external_resource";
  private static final String CONDITIONAL = "conditionally_created";

  public void create() throws IOException, InterruptedException {
    // Ours comes first: taken for an external one, it would never be deleted.
    Optional<Resource> external = order.self().isOurs() ? Optional.empty() : external();
    if (external.isPresent()) {
      kind.adopt(order, external.get());
      record(external.get());
      place();
      order.self().setAll(Json.of(WHOLE, external.get().fields()));
      return;
    }
    Resource resource = ensure();
    record(resource);
    if (order.properties().isOn(EXTERNAL)) {
      order.self().setAll(Json.of(CONDITIONAL, Value.of(true)));
    }
    kind.finish(order, resource);
  }

  private Resource ensure() throws IOException, InterruptedException {
    Tracked self = order.self();
    Optional<String> earlier = self.text(Tracked.MARKER);
    String marker = earlier.isPresent() ? earlier.get() : kind.marker(order, word());
    List<Resource> found = ours(marker);
    if (found.isEmpty()) {
      Value.Dict request = kind.request(order);
      self.setAll(Json.of(Tracked.MARKER, marker));
      place();
      order.call().checkpoint();
      Resource made = ask(request, marker, earlier.isEmpty());
      order
          .call()
          .log(LogLevel.INFO, "created the %s %s".formatted(kind.route().noun(), kind.idOf(made)));
      // A request that timed out may have landed since the search.
      found =
          earlier.isEmpty()
              ? List.of(made)
              : distinct(Stream.concat(Stream.of(made), kind.search(order, marker).stream()));
    }
    self.setAll(Json.of(Tracked.MARKER, marker));
    if (self.scope().isEmpty()) {
      place();
    }
    for (Resource surplus : found.subList(1, found.size())) {
      self.setAll(Json.of(order.generation().property("id"), kind.idOf(found.get(0))));
      kind.delete(order, surplus);
    }
    return found.get(0);
  }

  private void place() throws InterruptedException {
    order.self().placeIn(order.cloud().scopeOf(kind.route()));
  }

  private Resource ask(Value.Dict request, String marker, boolean isFirst)
      throws IOException, InterruptedException {
    try {
      return kind.create(order, request, marker);
    } catch (Fault fault) {
      if (fault.remedy() == Fault.Remedy.RETRY) {
        throw fault;
      } else if (isFirst) {
        // Nothing was made, so whatever has that name later is not ours.
        forget();
        throw fault;
      }
      // It may have collided with our own earlier request.
      return kind.search(order, marker).stream().findFirst().orElseThrow(() -> fault);
    }
  }

  /** The same for every attempt in this life of the instance, even if the journal lost one. */
  private String word() {
    return order
        .self()
        .instance()
        .keepsakes()
        .keep("openstack-marker", "orrery-" + UUID.randomUUID().toString().replace("-", ""));
  }

  /** The one whose id was saved comes first. It is ours even if someone has edited its marker. */
  private List<Resource> ours(String marker) throws InterruptedException {
    Optional<String> id =
        order.self().id().filter(any -> order.self().isOurs() && kind.route() != Route.KEY_PAIRS);
    Optional<Resource> saved =
        id.isPresent() ? order.cloud().find(kind.route(), id.get()) : Optional.empty();
    return distinct(Stream.concat(saved.stream(), kind.search(order, marker).stream()));
  }

  private List<Resource> distinct(Stream<Resource> resources) {
    Map<String, Resource> byId = new LinkedHashMap<>();
    resources.forEach(each -> byId.putIfAbsent(kind.idOf(each), each));
    return List.copyOf(byId.values());
  }

  /** The existing resource that the node stands for, unless one is to be made. */
  private Optional<Resource> external() throws InterruptedException {
    Settings properties = order.properties();
    if (!properties.isOn(EXTERNAL)) {
      return Optional.empty();
    }
    boolean isThird = order.generation() == Generation.THIRD;
    Settings config = properties.map(order.propertyOf(kind.route()));
    Optional<String> key =
        order
            .resourceId()
            .or(
                () ->
                    Stream.of("id", "name", "floating_ip_address")
                        .flatMap(name -> config.text(name).stream())
                        .findFirst());
    String property = isThird ? "resource_config.id or name" : "resource_id";
    Lookup lookup = new Lookup(order.cloud(), kind.route());
    if (properties.isOn("create_if_missing")) {
      return key.isPresent() ? lookup.any(key.get(), property) : Optional.empty();
    }
    return Optional.of(
        lookup.one(
            key.orElseThrow(
                () -> new BadInput(property + " needs a value, since " + EXTERNAL + " is true")),
            property));
  }

  private void record(Resource resource) throws InterruptedException {
    Generation generation = order.generation();
    Value.Dict identity =
        Json.of(generation.property("id"), kind.idOf(resource))
            .with(generation.property("type"), Value.of(generation.typeOf(kind.route())));
    order
        .self()
        .setAll(
            resource.name().isEmpty()
                ? identity
                : identity.with(generation.property("name"), Value.of(resource.name())));
    order.self().setAll(kind.facts(order, resource));
  }

  public void delete() throws IOException, InterruptedException {
    Optional<String> marker = order.self().text(Tracked.MARKER);
    if (marker.isPresent()) {
      for (Resource resource : ours(marker.get())) {
        try {
          kind.delete(order, resource);
        } catch (NotYet going) {
          // This account has seen it, so the next attempt may believe it that it has gone.
          place();
          throw going;
        }
      }
    }
    forget();
  }

  private void forget() throws IOException, InterruptedException {
    Stream.of(
            Stream.of("id", "type", "name").map(order.generation()::property),
            Stream.of(Tracked.MARKER, Tracked.SCOPE, WHOLE, CONDITIONAL),
            kind.factNames().stream())
        .flatMap(names -> names)
        .forEach(order.self()::remove);
    order.call().checkpoint();
    kind.cleanUp(order);
  }

  public void validate() throws IOException, InterruptedException {
    if (order.self().isOurs()) {
      return;
    }
    Optional<Resource> external = external();
    if (external.isPresent()) {
      kind.adopt(order, external.get());
    } else {
      kind.validate(order);
    }
  }

  /** Throws {@link Unhealthy} if the resource is gone or unwell. */
  public void check() throws InterruptedException {
    String id =
        order
            .self()
            .id()
            .orElseThrow(() -> new Unhealthy(order.self().instance().id() + " has no resource"));
    Optional<String> problem =
        order
            .cloud()
            .find(kind.route(), id)
            .map(kind::ailment)
            .orElse(Optional.of("no longer exists"));
    if (problem.isPresent()) {
      throw new Unhealthy("the %s %s %s".formatted(kind.route().noun(), id, problem.get()));
    }
  }
}
