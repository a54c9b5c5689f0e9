package dev.orrery.plugins.openstack.client;

import static java.util.stream.Collectors.joining;

import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.BadInput;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What one log-in gave. */
record KeystoneToken(
    String text, Instant renewAt, String userId, String projectId, List<CloudResource> catalogue) {
  private static final Set<String> AUTH_TYPES =
      Set.of("password", "v3password", "v3applicationcredential");

  static KeystoneToken obtain(Account account, CloudHttp http, InstantSource clock)
      throws InterruptedException {
    CloudRequest login =
        CloudRequest.of(
            "POST",
            new RequestPath(CloudService.IDENTITY, "/auth/tokens"),
            RequestJson.of("auth", credentials(account)));
    Instant asked = clock.instant();
    CloudHttp.Answer answer;
    try {
      answer = http.send(CloudService.IDENTITY.root(account.required(Account.Key.AUTH_URL)), login);
    } catch (CloudFault fault) {
      throw fault.atLogin();
    }
    CloudResource token = answer.body().part("token");
    String text =
        answer
            .response()
            .header("X-Subject-Token")
            .orElseThrow(
                () ->
                    new BadInput("auth_url does not lead to Keystone: its answer holds no token"));
    // Both times are the cloud's, so the two clocks need not agree.
    Duration life =
        Duration.between(
            Instant.parse(token.text("issued_at")), Instant.parse(token.text("expires_at")));
    return new KeystoneToken(
        text,
        asked.plus(life.minus(life.dividedBy(10))),
        token.part("user").id(),
        token.part("project").id(),
        token.parts("catalog"));
  }

  private static Value.Dict credentials(Account account) {
    String authType = account.get(Account.Key.AUTH_TYPE).orElse("password");
    if (!AUTH_TYPES.contains(authType)) {
      throw Refusal.unsupported(
          "the auth_type '%s' is not supported: use a password or an application credential"
              .formatted(authType));
    }
    account.required(Account.Key.AUTH_URL);
    Optional<String> credential = account.get(Account.Key.CREDENTIAL_ID);
    if (credential.isPresent()) {
      return identity(
          "application_credential",
          RequestJson.of("id", credential.get())
              .with("secret", Value.of(account.required(Account.Key.CREDENTIAL_SECRET))));
    }
    Value userDomain = domain(account, Account.Key.USER_DOMAIN_ID, Account.Key.USER_DOMAIN_NAME);
    Value.Dict user =
        named(account, Account.Key.USER_ID, Account.Key.USER_NAME, userDomain)
            .with("password", Value.of(account.required(Account.Key.PASSWORD)));
    Value domain = domain(account, Account.Key.PROJECT_DOMAIN_ID, Account.Key.PROJECT_DOMAIN_NAME);
    Value.Dict project = named(account, Account.Key.PROJECT_ID, Account.Key.PROJECT_NAME, domain);
    return identity("password", RequestJson.of("user", user))
        .with("scope", RequestJson.of("project", project));
  }

  private static Value.Dict identity(String method, Value.Dict credentials) {
    return RequestJson.of(
        "identity",
        RequestJson.of("methods", Value.Items.texts(Stream.of(method))).with(method, credentials));
  }

  private static Value.Dict named(Account account, Account.Key id, Account.Key name, Value domain) {
    return account
        .get(id)
        .map(text -> RequestJson.of("id", text))
        .orElseGet(() -> RequestJson.of("name", account.required(name)).with("domain", domain));
  }

  private static Value domain(Account account, Account.Key id, Account.Key name) {
    return account
        .get(name)
        .filter(any -> account.get(id).isEmpty())
        .map(text -> RequestJson.of("name", text))
        .orElse(RequestJson.of("id", account.get(id).orElse("default")));
  }

  /** All of the catalogue's entries for a service. */
  Stream<CloudResource> endpoints(CloudService service) {
    return service.types().stream()
        .flatMap(type -> catalogue.stream().filter(entry -> entry.text("type").equals(type)))
        .flatMap(entry -> entry.parts("endpoints").stream());
  }

  /** The one that the account uses. */
  CloudResource endpoint(CloudService service, Account account) {
    String side = account.get(Account.Key.INTERFACE).orElse("public").replace("URL", "");
    List<CloudResource> all =
        endpoints(service).filter(endpoint -> endpoint.text("interface").equals(side)).toList();
    Optional<String> region = account.get(Account.Key.REGION);
    for (CloudResource endpoint : all) {
      if (region.map(endpoint.text("region_id")::equals).orElse(true)) {
        return endpoint;
      }
    }
    String regions =
        all.stream().map(each -> each.text("region_id")).distinct().collect(joining(", "));
    String advice =
        " in the region '%s'. Set region to one of: %s".formatted(region.orElse(""), regions);
    throw new BadInput(
        "the catalogue has no %s endpoint of %s%s"
            .formatted(side, service.title(), all.isEmpty() ? "" : advice));
  }

  @Override
  public String toString() {
    return "a token for the project " + projectId;
  }
}
