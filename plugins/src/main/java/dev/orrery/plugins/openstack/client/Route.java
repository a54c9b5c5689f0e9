package dev.orrery.plugins.openstack.client;

import static java.util.stream.Collectors.joining;

import dev.orrery.dsl.api.value.Value;
import java.util.stream.Stream;

/** A collection of resources, and what its bodies call one and many. */
public enum Route {
  NETWORKS(Service.NETWORK, "networks", "network"),
  SUBNETS(Service.NETWORK, "subnets", "subnet"),
  ROUTERS(Service.NETWORK, "routers", "router"),
  PORTS(Service.NETWORK, "ports", "port"),
  SECURITY_GROUPS(Service.NETWORK, "security-groups", "security_group"),
  RULES(Service.NETWORK, "security-group-rules", "security_group_rule"),
  FLOATING_IPS(Service.NETWORK, "floatingips", "floatingip"),
  NETWORK_QUOTAS(Service.NETWORK, "quotas", "quota"),
  SERVERS(Service.COMPUTE, "servers", "server"),
  FLAVORS(Service.COMPUTE, "flavors", "flavor"),
  KEY_PAIRS(Service.COMPUTE, "os-keypairs", "keypair"),
  COMPUTE_QUOTAS(Service.COMPUTE, "os-quota-sets", "quota_set"),
  VOLUMES(Service.VOLUME, "volumes", "volume"),
  VOLUME_QUOTAS(Service.VOLUME, "os-quota-sets", "quota_set"),
  IMAGES(Service.IMAGE, "images", "image"),
  PROJECTS(Service.IDENTITY, "projects", "project"),
  DOMAINS(Service.IDENTITY, "domains", "domain"),
  USERS(Service.IDENTITY, "users", "user"),
  GROUPS(Service.IDENTITY, "groups", "group"),
  ROLES(Service.IDENTITY, "roles", "role");

  private final Service service;
  private final String path;
  private final String singular;

  Route(Service service, String path, String singular) {
    this.service = service;
    this.path = path;
    this.singular = singular;
  }

  Service service() {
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
  public Address at(String... steps) {
    return new Address(
        service,
        Stream.of(steps)
            .map(step -> "/" + Address.escape(step))
            .collect(joining("", "/" + path, "")));
  }

  /** Where whole resources are listed. */
  Address listing() {
    return this == SERVERS || this == VOLUMES ? at("detail") : at();
  }

  Value.Dict wrap(Value.Dict fields) {
    return this == IMAGES ? fields : Value.Dict.EMPTY.with(singular, fields);
  }

  Resource unwrap(Resource body) {
    return this == IMAGES ? body : body.part(singular);
  }
}
