package dev.orrery.plugins.openstack.client;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.input.InputMap;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** One cloud, and how to log in to it. Equal accounts share a token. */
public record Account(Map<Account.Key, String> values, Map<CloudService, String> endpoints) {
  public static final Account NONE = new Account(Map.of(), Map.of());

  /** A setting and its names. Each is also a variable, in capitals after {@code OS_}. */
  enum Key {
    AUTH_URL("auth_url"),
    AUTH_TYPE("auth_type"),
    USER_NAME("username"),
    USER_ID("user_id"),
    PASSWORD("password"),
    USER_DOMAIN_NAME("user_domain_name domain_name"),
    USER_DOMAIN_ID("user_domain_id domain_id"),
    PROJECT_NAME("project_name tenant_name"),
    PROJECT_ID("project_id tenant_id"),
    PROJECT_DOMAIN_NAME("project_domain_name domain_name"),
    PROJECT_DOMAIN_ID("project_domain_id domain_id"),
    CREDENTIAL_ID("application_credential_id"),
    CREDENTIAL_SECRET("application_credential_secret"),
    REGION("region_name region"),
    INTERFACE("interface endpoint_type"),
    INSECURE("insecure"),
    CA_CERT("ca_cert cacert"),
    CLOUD("cloud");

    private final String names;

    Key(String names) {
      this.names = names;
    }

    Stream<String> names() {
      return Stream.of(names.split(" ", -1));
    }
  }

  /** Two ways to say one thing. A source that uses either replaces both. */
  private static final List<Set<Key>> ALTERNATIVES =
      List.of(
          Set.of(Key.USER_NAME, Key.USER_ID),
          Set.of(Key.USER_DOMAIN_NAME, Key.USER_DOMAIN_ID),
          Set.of(Key.PROJECT_NAME, Key.PROJECT_ID),
          Set.of(Key.PROJECT_DOMAIN_NAME, Key.PROJECT_DOMAIN_ID),
          Set.of(Key.PASSWORD, Key.CREDENTIAL_ID));

  /** Reads an {@code openstack_config}, a {@code client_config} or a cloud of clouds.yaml. */
  public static Account in(InputMap given) {
    InputMap flat =
        given.holding(
            given
                .values()
                .withAll(given.map("auth").values())
                .withAll(given.map("kwargs").values()));
    Map<Key, String> values = new EnumMap<>(Key.class);
    for (Key key : Key.values()) {
      flat.firstText(key.names()).ifPresent(text -> values.put(key, text));
    }
    Value verify = flat.values().get("verify").orElse(Value.none());
    if (verify.equals(Value.of(false))) {
      values.put(Key.INSECURE, "true");
    } else if (verify instanceof Value.Text file && file.truthy()) {
      values.put(Key.CA_CERT, file.value());
    }
    Map<CloudService, String> endpoints = new EnumMap<>(CloudService.class);
    for (CloudService service : CloudService.values()) {
      Stream<String> overrides =
          service.types().stream().map(type -> type.replace('-', '_') + "_endpoint_override");
      flat.map("custom_configuration")
          .map(service.project + "_client")
          .text("endpoint_override")
          .or(() -> flat.text(service.project + "_url"))
          .or(() -> flat.firstText(overrides))
          .ifPresent(url -> endpoints.put(service, url));
    }
    return new Account(values, endpoints);
  }

  /** This, with whatever the other states in its place. */
  public Account under(Account later) {
    Map<Key, String> merged = new HashMap<>(values);
    ALTERNATIVES.stream()
        .filter(keys -> !Collections.disjoint(keys, later.values.keySet()))
        .forEach(keys -> merged.keySet().removeAll(keys));
    merged.putAll(later.values);
    Map<CloudService, String> urls = new HashMap<>(endpoints);
    urls.putAll(later.endpoints);
    return new Account(merged, urls);
  }

  /** This, in the region where a resource is, unless it names one itself. */
  public Account near(ResourceScope scope) {
    return scope
        .region()
        .map(region -> new Account(Map.of(Key.REGION, region), Map.of()).under(this))
        .orElse(this);
  }

  /** Whether it says which project of which cloud. */
  boolean namesProject() {
    return values.containsKey(Key.PROJECT_ID)
        || values.containsKey(Key.CREDENTIAL_ID)
        || (values.containsKey(Key.PROJECT_NAME) && values.containsKey(Key.AUTH_URL));
  }

  Optional<String> get(Key key) {
    return Optional.ofNullable(values.get(key));
  }

  String required(Key key) {
    String name = key.names().findFirst().orElseThrow();
    return get(key)
        .orElseThrow(
            () ->
                new BadInput(
                    "OpenStack needs '%s': give it in openstack_config or client_config, as OS_%s, or in clouds.yaml"
                        .formatted(name, name.toUpperCase(Locale.ROOT))));
  }

  /** What no log may show. */
  public Value secrets() {
    return Value.Items.texts(
        Stream.of(Key.PASSWORD, Key.CREDENTIAL_SECRET).flatMap(key -> get(key).stream()));
  }

  /** With no credential. */
  @Override
  public String toString() {
    return get(Key.CREDENTIAL_ID)
        .map(id -> "the application credential '" + id + "'")
        .orElse(
            "the user '%s' in the project '%s'"
                .formatted(
                    get(Key.USER_NAME).or(() -> get(Key.USER_ID)).orElse(""),
                    get(Key.PROJECT_ID).or(() -> get(Key.PROJECT_NAME)).orElse("")));
  }
}
