package dev.orrery.plugins.openstack.identity;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.Settings;
import dev.orrery.plugins.openstack.client.Address;
import dev.orrery.plugins.openstack.client.Json;
import dev.orrery.plugins.openstack.client.Request;
import dev.orrery.plugins.openstack.client.Resource;
import dev.orrery.plugins.openstack.client.Route;
import dev.orrery.plugins.openstack.resource.Kind;
import dev.orrery.plugins.openstack.resource.Order;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** A project, its members and its quotas. Its marker is a tag. */
public final class Project implements Kind {
  private static final String TAGS = "tags";
  private static final String DOMAIN = "domain_id";
  private static final Map<String, Route> QUOTAS =
      Map.of(
          "nova",
          Route.COMPUTE_QUOTAS,
          "neutron",
          Route.NETWORK_QUOTAS,
          "cinder",
          Route.VOLUME_QUOTAS);
  private static final String QUOTAS_SET = "quotas_set";

  @Override
  public Route route() {
    return Route.PROJECTS;
  }

  @Override
  public Value.Dict request(Order order) throws InterruptedException {
    validate(order);
    Settings given = order.named(route());
    Settings fields =
        new Settings(given.place(), Json.renamed(given.values(), Map.of("domain", DOMAIN)));
    return fields
        .values()
        .with(TAGS, new Value.Items(fields.list(TAGS)))
        .with(DOMAIN, Value.of(order.idAt(Route.DOMAINS, fields, DOMAIN).orElse("default")));
  }

  @Override
  public Resource create(Order order, Value.Dict request, String marker)
      throws InterruptedException {
    Stream<String> tags =
        Stream.concat(new Resource(request).texts(TAGS).stream(), Stream.of(marker));
    return order.cloud().create(route(), request.with(TAGS, Json.texts(tags)));
  }

  @Override
  public List<Resource> search(Order order, String marker) throws InterruptedException {
    return order.cloud().list(route(), TAGS, marker).stream()
        .filter(project -> project.texts(TAGS).contains(marker))
        .toList();
  }

  public void start(Order order) throws InterruptedException {
    String id = order.self().requiredId();
    for (Address grant : grants(order, id)) {
      order.cloud().send(Request.of("PUT", grant));
    }
    Settings quotas = quotas(order);
    order
        .self()
        .setAll(Json.of(QUOTAS_SET, Json.texts(quotas.values().entries().keySet().stream())));
    order.call().checkpoint();
    for (String service : quotas.values().entries().keySet()) {
      order
          .cloud()
          .update(Objects.requireNonNull(QUOTAS.get(service)), id, quotas.map(service).values());
    }
  }

  private List<Address> grants(Order order, String id) throws InterruptedException {
    List<Address> grants = new ArrayList<>();
    for (Route members : List.of(Route.USERS, Route.GROUPS)) {
      String plural = members.singular() + "s";
      for (Settings member : order.properties().maps(plural)) {
        String memberId =
            order.resolve(members, member.required("name"), member.place() + "name").id();
        for (String role : member.texts("roles")) {
          grants.add(
              route()
                  .at(
                      id,
                      plural,
                      memberId,
                      "roles",
                      order.resolve(Route.ROLES, role, member.place() + "roles").id()));
        }
      }
    }
    return grants;
  }

  private static Settings quotas(Order order) {
    Settings given = order.properties().map("quota");
    Value.Dict all = Json.stated(given.values().withAll(order.inputs().map("quota_dict").values()));
    for (String service : all.entries().keySet()) {
      if (!QUOTAS.containsKey(service)) {
        throw given.wrong(service, "is no service with quotas: they are nova, neutron and cinder");
      }
    }
    return new Settings(given.place(), all);
  }

  @Override
  public List<String> factNames() {
    return List.of(QUOTAS_SET);
  }

  /** The other services never learn that a project is gone. */
  @Override
  public void delete(Order order, Resource project) throws InterruptedException {
    if (order.self().get(QUOTAS_SET).orElse(Value.none()) instanceof Value.Items services) {
      for (Value service : services.values()) {
        order
            .cloud()
            .delete(Objects.requireNonNull(QUOTAS.get(service.display())).at(project.id()));
      }
    }
    Kind.super.delete(order, project);
  }

  @Override
  public void validate(Order order) throws InterruptedException {
    quotas(order);
    grants(order, "");
  }
}
