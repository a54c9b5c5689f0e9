package dev.orrery.plugins.openstack.identity;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.plugins.openstack.client.CloudRequest;
import dev.orrery.plugins.openstack.client.CloudResource;
import dev.orrery.plugins.openstack.client.RequestJson;
import dev.orrery.plugins.openstack.client.RequestPath;
import dev.orrery.plugins.openstack.client.ResourceType;
import dev.orrery.plugins.openstack.resource.ResourceHandler;
import dev.orrery.plugins.openstack.resource.ResourceSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A project, its members and its quotas. Its marker is a tag. */
public final class ProjectHandler implements ResourceHandler {
  private static final String TAGS = "tags";
  private static final String DOMAIN = "domain_id";
  private static final Map<String, ResourceType> QUOTAS =
      Map.of(
          "nova",
          ResourceType.COMPUTE_QUOTAS,
          "neutron",
          ResourceType.NETWORK_QUOTAS,
          "cinder",
          ResourceType.VOLUME_QUOTAS);
  private static final String QUOTAS_SET = "quotas_set";

  @Override
  public ResourceType type() {
    return ResourceType.PROJECTS;
  }

  @Override
  public Value.Dict request(ResourceSpec spec) throws InterruptedException {
    validate(spec);
    InputMap fields = spec.named(type()).renamed(Map.of("domain", DOMAIN));
    Value tags = new Value.Items(fields.list(TAGS));
    String domain = spec.idAt(ResourceType.DOMAINS, fields, DOMAIN).orElse("default");
    return fields.values().with(TAGS, tags).with(DOMAIN, Value.of(domain));
  }

  @Override
  public CloudResource create(ResourceSpec spec, Value.Dict request, String marker)
      throws InterruptedException {
    return spec.cloud().create(type(), RequestJson.tagged(request, marker));
  }

  @Override
  public List<CloudResource> search(ResourceSpec spec, String marker) throws InterruptedException {
    return spec.cloud().list(type(), TAGS, marker).stream()
        .filter(project -> project.texts(TAGS).contains(marker))
        .toList();
  }

  public void start(ResourceSpec spec) throws InterruptedException {
    String id = spec.self().requiredId();
    for (RequestPath grant : grants(spec, id)) {
      spec.cloud().send(CloudRequest.of("PUT", grant));
    }
    InputMap quotas = quotas(spec);
    spec.self().set(QUOTAS_SET, Value.Items.texts(quotas.values().entries().keySet().stream()));
    spec.call().checkpoint();
    for (String service : quotas.values().entries().keySet()) {
      spec.cloud()
          .update(Objects.requireNonNull(QUOTAS.get(service)), id, quotas.map(service).values());
    }
  }

  private List<RequestPath> grants(ResourceSpec spec, String id) throws InterruptedException {
    List<RequestPath> grants = new ArrayList<>();
    for (ResourceType members : List.of(ResourceType.USERS, ResourceType.GROUPS)) {
      String plural = members.singular() + "s";
      for (InputMap member : spec.properties().maps(plural)) {
        String memberId =
            spec.resolve(members, member.required("name"), member.place() + "name").id();
        for (String role : member.texts("roles")) {
          String roleId = spec.resolve(ResourceType.ROLES, role, member.place() + "roles").id();
          grants.add(type().at(id, plural, memberId, "roles", roleId));
        }
      }
    }
    return grants;
  }

  private static InputMap quotas(ResourceSpec spec) {
    InputMap given = spec.properties().map("quota");
    Value.Dict merged = given.values().withAll(spec.inputs().map("quota_dict").values());
    InputMap all = given.holding(merged).withoutBlanks();
    for (String service : all.values().entries().keySet()) {
      if (!QUOTAS.containsKey(service)) {
        throw given.wrong(service, "is no service with quotas: they are nova, neutron and cinder");
      }
    }
    return all;
  }

  @Override
  public List<String> factNames() {
    return List.of(QUOTAS_SET);
  }

  /** The other services never learn that a project is gone. */
  @Override
  public void delete(ResourceSpec spec, CloudResource project) throws InterruptedException {
    if (spec.self().get(QUOTAS_SET).orElse(Value.none()) instanceof Value.Items services) {
      for (Value service : services.values()) {
        spec.cloud().delete(Objects.requireNonNull(QUOTAS.get(service.display())).at(project.id()));
      }
    }
    ResourceHandler.super.delete(spec, project);
  }

  @Override
  public void validate(ResourceSpec spec) throws InterruptedException {
    quotas(spec);
    grants(spec, "");
  }
}
