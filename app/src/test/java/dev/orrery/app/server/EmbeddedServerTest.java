package dev.orrery.app.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.Orrery;
import dev.orrery.api.Requester;
import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.CommandResult;
import dev.orrery.persistence.api.Storages;
import dev.orrery.rest.access.AuthenticatedUser;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.access.StoredUsers;
import dev.orrery.rest.access.TokenStore;
import dev.orrery.rest.support.Futures;
import dev.orrery.server.api.OrreryServer;
import dev.orrery.server.api.PlatformUser;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpResponse;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The server inside a platform, under that platform's path and authentication. */
class EmbeddedServerTest {
  @TempDir static Path folder;
  private static PlatformFixture platform;
  private static ApiClient operator;
  private static ApiClient anyone;

  @BeforeAll
  static void start() {
    platform = new PlatformFixture(folder.resolve("data"));
    operator = platform.as("operator");
    anyone = new ApiClient(platform.address, Map.of());
    ShopBlueprint.deploy(operator, "shop", folder.resolve("gate"));
  }

  @AfterAll
  static void stop() {
    platform.close();
  }

  @Test
  void onlyItsOwnPathIsTaken() {
    ApiClient outside = new ApiClient(platform.root, Map.of());
    for (String path :
        List.of(
            "/",
            "/health",
            "/api/v3.1/status",
            "/platform",
            "/platform/orrery2/health",
            "/platformorrery/health")) {
      assertThat(outside.send("GET " + path).text()).as(path).isEqualTo("the platform's own page");
    }
    String moved =
        outside.send("GET /platform/orrery").headers().firstValue("Location").orElseThrow();
    assertThat(platform.root.resolve("/platform/orrery").resolve(moved))
        .isEqualTo(platform.address);
    assertThat(anyone.send("GET /").text()).contains("console/main.js");
    assertThat(anyone.send("GET /console/lit-html.js").status()).isEqualTo(200);
    anyone.get("/ready");
    operator.send("GET /nothing").refused(404, "not_found_error");

    assertThat(operator.send("GET deployments/a%2Fb%2520").text()).contains("a/b%20");
    assertThat(operator.send("GET /orrery/v1/openapi.yaml").text())
        .contains("\nservers: [{url: \"/platform/orrery\"}]");
    assertThat(
            operator
                .send("GET blueprints/shop/archive")
                .headers()
                .firstValue("Content-Disposition"))
        .isPresent();
  }

  @Test
  void thePlatformsUserHasItsRoleAndIsTheAuthor() {
    anyone.send("GET deployments").refused(401, "unauthorized_error");
    platform.as("stranger").send("GET deployments").refused(401, "unauthorized_error");
    assertThat(
            platform.as("outage").send("GET deployments").refused(503, "service_unavailable_error"))
        .doesNotContain("ldap");
    platform.as("viewer").send("DELETE deployments/shop").refused(403, "forbidden_error");
    operator.send("GET /orrery/v1/backup").refused(403, "forbidden_error");
    assertThat(platform.as("viewer").get("deployments/shop").toString())
        .doesNotContain(ShopBlueprint.PASSWORD, folder.toString());
    assertThat(operator.get("/orrery/v1/blueprints/shop/inputs").at("/gate/sensitive").asBoolean())
        .isTrue();

    assertThat(operator.get("deployments/shop").get("created_by").asText())
        .isEqualTo("team%2Foperator");
    operator.send("PUT secrets/mine", "{'value': 'v', 'is_hidden_value': true}").is(200);
    assertThat(operator.get("secrets/mine").get("value").asText()).isEqualTo("v");
    assertThat(platform.as("admin").list("audit", "creator_name")).contains("team%2Foperator");
  }

  @Test
  void orrerysOwnAccountsOpenNothing(@TempDir Path home) {
    StoredUsers stored =
        new StoredUsers(platform.engine.storage().documents(), InstantSource.system(), 10);
    assertThat(stored.roleOfExecutionsBy("team%2Foperator")).isEqualTo(Role.OPERATOR);
    Futures.await(stored.create("root", Role.ADMIN, "secret"));
    // The platform may have an operator of that name.
    assertThat(stored.roleOfExecutionsBy("root")).isEqualTo(Role.OPERATOR);
    TokenStore.Issued issued =
        stored
            .tokens()
            .issue(
                new AuthenticatedUser("root", Role.ADMIN),
                Optional.empty(),
                Optional.empty(),
                Requester.UNNAMED);
    String token = issued.token().valueWith(issued.secret());
    for (ApiClient client :
        List.of(
            ApiClient.basic(platform.address, "root", "secret"),
            platform.as(token),
            anyone.with("Authentication-Token", token),
            anyone.with("Cookie", "orrery-session=" + token))) {
      client.send("GET deployments").is(401);
    }
    for (String line : List.of("POST tokens", "GET tokens", "POST /orrery/v1/session")) {
      assertThat(
              platform
                  .as("admin")
                  .with("X-Orrery-Console", "1")
                  .send(line, "{'username': 'root', 'password': 'secret'}")
                  .refused(400, "bad_parameters_error"))
          .contains("the platform authenticates");
    }
    assertThat(command("admin", home, "users", "create", "eve", "--role", "admin").err())
        .contains("the platform authenticates");

    // They count where they are asked for, and their cookie stays under the path.
    try (var own = OrreryServer.on(platform.engine).under("own").storedUsers().mount()) {
      ApiClient console =
          new ApiClient(
              platform.serve(own.route()).resolve("/own/"), Map.of("X-Orrery-Console", "1"));
      assertThat(
              console
                  .send("POST /orrery/v1/session", "{'username': 'root', 'password': 'secret'}")
                  .headers()
                  .firstValue("Set-Cookie")
                  .orElseThrow())
          .contains("; Path=/own/;");
    }
  }

  @Test
  void aPageOfAnotherOriginChangesNothingAndOpensNoSocket() {
    ApiClient browser = anyone.with("Cookie", "sid=operator");
    String line = "PUT secrets/forged";
    String body = "{'value': 'v', 'update_if_exists': true}";
    browser.get("deployments");
    for (ApiClient credentials : List.of(browser, operator)) {
      for (String origin : List.of("null", "http://127.0.0.1:1", "https://elsewhere.example")) {
        credentials.with("Origin", origin).send(line, body).refused(403, "forbidden_error");
      }
      credentials
          .with("Sec-Fetch-Site", "same-site")
          .send(line, body)
          .refused(403, "forbidden_error");
    }
    assertThat(browser.send(line, body).refused(401, "unauthorized_error"))
        .contains("X-Orrery-Console");
    assertThat(operator.list("secrets", "key")).doesNotContain("forged");
    browser.with("X-Orrery-Console", "1").send(line, body).is(200);
    browser.with("Origin", platform.root.toString()).send(line, body).is(200);

    socketFrom(platform.root.toString()).abort();
    assertThatThrownBy(() -> socketFrom("http://127.0.0.1:1"))
        .hasCauseInstanceOf(WebSocketHandshakeException.class);
  }

  private static WebSocket socketFrom(String origin) {
    URI changes =
        URI.create(
            platform.address.toString().replace("http:", "ws:")
                + "orrery/v1/deployments/shop/changes");
    return ApiClient.HTTP
        .newWebSocketBuilder()
        .header("Origin", origin)
        .header("Cookie", "sid=viewer")
        .buildAsync(changes, new WebSocket.Listener() {})
        .join();
  }

  @Test
  void orrerysLimitsHoldInPlaceOfThePlatforms(@TempDir Path home) throws IOException {
    operator.send("PUT secrets/long", "{'value': '%s'}".formatted("x".repeat(90_000))).is(200);
    operator
        .send("PUT secrets/longer", "{'value': '%s'}".formatted("x".repeat(200_000)))
        .refused(413, "request_too_large_error");

    // The upload is longer than the platform's limit on bodies, and the wait than its time-out.
    CliFixture cli = new CliFixture(home);
    byte[] noise = new byte[200_000];
    new Random(1).nextBytes(noise);
    cli.write(
        "slow/start.sh", "#!/bin/sh\nsleep 0.6\n# " + Base64.getEncoder().encodeToString(noise));
    Path blueprint =
        cli.write(
            "slow/blueprint.yaml",
            ShopBlueprint.HEAD.formatted("")
                + "node_templates: {a: {type: cloudify.nodes.Root, interfaces: {cloudify.interfaces.lifecycle: {start: start.sh}}}}");
    platform.users.put("ann", new PlatformUser("ann", PlatformUser.Role.OPERATOR));
    command("ann", home, "install", blueprint.toString(), "-d", "slow").succeeded();
    assertThat(operator.list("executions?deployment_id=slow", "created_by")).containsOnly("ann");
  }

  private static CommandResult command(String token, Path home, String... words) {
    CliFixture cli = new CliFixture(home);
    cli.environment.putAll(
        Map.of("ORRERY_SERVER", platform.address.toString(), "ORRERY_TOKEN", token));
    return cli.runExactly(List.of(words));
  }

  @Test
  @Tag("end-to-end")
  void aStreamEndsWhenThePlatformLogsItsUserOut() throws Exception {
    platform.users.put("leaver", new PlatformUser("leaver", PlatformUser.Role.VIEWER));
    try (InputStream feed = feedOf(platform.as("leaver"))) {
      platform.users.remove("leaver");
      assertThat(new String(feed.readAllBytes(), UTF_8)).contains("shop");
    }
  }

  private static InputStream feedOf(ApiClient client) throws Exception {
    return ApiClient.HTTP
        .send(client.to("/orrery/v1/feed").build(), HttpResponse.BodyHandlers.ofInputStream())
        .body();
  }

  @Test
  void closingEndsItsStreamsAndNothingOfThePlatforms() throws Exception {
    var second = OrreryServer.on(platform.engine).authenticator(platform::authenticate).mount();
    ApiClient client = new ApiClient(platform.serve(second.route()), operator.headers());
    try (InputStream feed = feedOf(client)) {
      second.close();
      assertThat(feed.readAllBytes()).isNotEmpty();
    }
    assertThat(client.send("GET /health").refused(503, "service_unavailable_error"))
        .contains("stopped");
    operator.run("shop", "install");
  }

  @Test
  void itListensOnAPortOfItsOwn() {
    try (var own =
        OrreryServer.on(platform.engine)
            .under("/a/b")
            .authenticator(platform::authenticate)
            .listen("127.0.0.1", 0)) {
      assertThat(own.address().getPath()).isEqualTo("/a/b/");
      new ApiClient(own.address(), operator.headers()).get("deployments/shop");
      assertThat(
              new ApiClient(own.address().resolve("/"), Map.of())
                  .send("GET /health")
                  .refused(404, "not_found_error"))
          .contains("/a/b/");
    }
    operator.get("deployments/shop");
  }

  @Test
  void aServerThatWouldBeOpenOrUnreachableIsRefused(@TempDir Path data) {
    assertThatThrownBy(() -> OrreryServer.on(platform.engine).mount())
        .hasMessageContaining("authenticator");
    assertThatThrownBy(
            () ->
                OrreryServer.on(platform.engine)
                    .storedUsers()
                    .authenticator(platform::authenticate)
                    .mount())
        .hasMessageContaining("either");
    for (String path : List.of("/a b", "/a//b", "/a/../b", "/a?b", "https://host/a")) {
      assertThatThrownBy(() -> OrreryServer.on(platform.engine).under(path).storedUsers().mount())
          .hasMessageContaining(path);
    }
    try (Orrery unconfined =
        Orrery.builder().autonomous(false).storage(Storages.inFolder(data)).build()) {
      assertThatThrownBy(() -> OrreryServer.on(unconfined).storedUsers().mount())
          .hasMessageContaining("orrery.imports.allowed-urls");
    }
  }
}
