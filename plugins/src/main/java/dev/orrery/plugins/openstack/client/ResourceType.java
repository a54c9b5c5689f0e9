package dev.orrery.plugins.openstack.client;

import static java.util.stream.Collectors.joining;

import dev.orrery.dsl.api.value.Value;
import java.util.stream.Stream;

/** A type of resource: its service, its path there, and its name in requests and answers. */
public enum ResourceType {
  NETWORKS(CloudService.NETWORK, "networks", "network"),
  SUBNETS(CloudService.NETWORK, "subnets", "subnet"),
  ROUTERS(CloudService.NETWORK, "routers", "router"),
  PORTS(CloudService.NETWORK, "ports", "port"),
  SECURITY_GROUPS(CloudService.NETWORK, "security-groups", "security_group"),
  RULES(CloudService.NETWORK, "security-group-rules", "security_group_rule"),
  FLOATING_IPS(CloudService.NETWORK, "floatingips", "floatingip"),
  NETWORK_QUOTAS(CloudService.NETWORK, "quotas", "quota"),
  SERVERS(CloudService.COMPUTE, "servers", "server"),
  FLAVORS(CloudService.COMPUTE, "flavors", "flavor"),
  KEY_PAIRS(CloudService.COMPUTE, "os-keypairs", "keypair"),
  COMPUTE_QUOTAS(CloudService.COMPUTE, "os-quota-sets", "quota_set"),
  VOLUMES(CloudService.VOLUME, "volumes", "volume"),
  VOLUME_QUOTAS(CloudService.VOLUME, "os-quota-sets", "quota_set"),
  IMAGES(CloudService.IMAGE, "images", "image"),
  PROJECTS(CloudService.IDENTITY, "projects", "project"),
  DOMAINS(CloudService.IDENTITY, "domains", "domain"),
  USERS(CloudService.IDENTITY, "users", "user"),
  GROUPS(CloudService.IDENTITY, "groups", "group"),
  ROLES(CloudService.IDENTITY, "roles", "role");

  private final CloudService service;
  private final String path;
  private final String singular;

  ResourceType(CloudService service, String path, String singular) {
    this.service = service;
    this.path = path;
    this.singular = singular;
  }

  CloudService service() {
    return service;
  }

  public String singular() {
    return singular;
  }

  /** For messages. */
  public String noun() {
    return switch (this) {
      case FLOATING_IPS -> "floating IP";
      case KEY_PAIRS -> "key pair";
      default -> singular.replace('_', ' ');
    };
  }

  String plural() {
    return singular + "s";
  }

  /** A place in it. The steps may be any text. */
  public RequestPath at(String... steps) {
    return new RequestPath(
        service,
        Stream.of(steps)
            .map(step -> "/" + RequestPath.escape(step))
            .collect(joining("", "/" + path, "")));
  }

  /** Where whole resources are listed. */
  RequestPath listing() {
    return this == SERVERS || this == VOLUMES ? at("detail") : at();
  }

  Value.Dict wrap(Value.Dict fields) {
    return this == IMAGES ? fields : Value.Dict.EMPTY.with(singular, fields);
  }

  CloudResource unwrap(CloudResource body) {
    return this == IMAGES ? body : body.part(singular);
  }
}
