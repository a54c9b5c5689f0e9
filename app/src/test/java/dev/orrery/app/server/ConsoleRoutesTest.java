package dev.orrery.app.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.api.Orrery;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.support.Futures;
import dev.orrery.server.rpc.RemoteOrrery;
import dev.orrery.server.rpc.ServerAddress;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;

class ConsoleRoutesTest extends WithServer {
  private static final String SHOP = "/orrery/v1/deployments/shop/";

  private ApiClient.Reply logIn(String password) {
    return server
        .as(Role.NOBODY)
        .with("X-Orrery-Console", "1")
        .send(
            "POST /orrery/v1/session",
            "{'username': 'admin', 'password': '%s'}".formatted(password));
  }

  @Test
  void aCookieReadsChangesOnlyWithTheHeaderAndEndsAtLogOut() {
    logIn("wrong").refused(401, "unauthorized_error");
    String cookie = logIn(ServerFixture.PASSWORD).headers().firstValue("Set-Cookie").orElseThrow();
    assertThat(cookie).contains("HttpOnly", "SameSite=Strict");
    ApiClient foreign = server.as(Role.NOBODY).with("Cookie", "a=b; " + cookie.split(";", 2)[0]);
    ApiClient own = foreign.with("X-Orrery-Console", "1");

    assertThat(foreign.get("/orrery/v1/session").get("role").asText()).isEqualTo("admin");
    foreign.send("PUT secrets/s", "{'value': 'v'}").refused(401, "unauthorized_error");
    foreign.send("DELETE /orrery/v1/session").refused(400, "bad_parameters_error");
    own.send("PUT secrets/s", "{'value': 'v'}").is(200);
    own.send("DELETE /orrery/v1/session").is(204);

    own.send("GET secrets/s").refused(401, "unauthorized_error");
    assertThat(own.get("/orrery/v1/session").get("username").isNull()).isTrue();
  }

  @Test
  void onlyTheServersOwnPagesOpenASocketWithTheCookie() {
    ShopBlueprint.deploy(client, "shop", gate);
    String cookie = logIn(ServerFixture.PASSWORD).headers().firstValue("Set-Cookie").orElseThrow();
    URI changes = URI.create("ws://" + server.address().getAuthority() + SHOP + "changes");
    Function<String, CompletableFuture<WebSocket>> openFrom =
        origin ->
            ApiClient.HTTP
                .newWebSocketBuilder()
                .header("Cookie", cookie.split(";", 2)[0])
                .header("Origin", origin)
                .buildAsync(changes, new WebSocket.Listener() {});

    openFrom.apply(server.address().toString()).join().abort();
    assertThatThrownBy(openFrom.apply("http://127.0.0.1:1")::join)
        .hasCauseInstanceOf(WebSocketHandshakeException.class);
  }

  @Test
  void changesAlsoComeAsServerSentEvents() throws Exception {
    ShopBlueprint.deploy(client, "shop", gate);
    HttpRequest request = client.to(SHOP + "changes").build();
    try (Stream<String> lines = ApiClient.HTTP.send(request, BodyHandlers.ofLines()).body()) {
      assertThat(lines.findFirst()).contains("data: changed");
    }
  }

  @Test
  void thePageHasAStrictPolicyAndOnlyTheConsolesFilesAreServed() {
    ApiClient anyone = server.as(Role.NOBODY);

    assertThat(anyone.send("GET /").headers().firstValue("Content-Security-Policy").orElseThrow())
        .contains("default-src 'none'")
        .doesNotContain("unsafe");
    assertThat(List.of("lit-html.js", "dagre.js", "jszip.js", "console.css"))
        .allMatch(name -> anyone.send("GET /console/" + name).status() == 200);
    assertThat(List.of("Assets.class", "..%2Fserver%2Fopenapi.yaml", "none.js"))
        .allMatch(name -> anyone.send("GET /console/" + name).status() == 404);
  }

  @Test
  void theOverviewCountsInstancesNamesWritersAndMasksForAnAdminToo() throws InterruptedException {
    ShopBlueprint.deploy(client, "shop", gate);
    String install = client.run("shop", "install");

    JsonNode now = client.get(SHOP + "overview?node=db");
    JsonNode then = client.get(SHOP + "overview?node=db&at=first");

    assertThat(now.at("/nodes/0/states").toString()).isEqualTo("{\"started\":1}");
    assertThat(now.at("/chosen/instance/writers").findValuesAsText("execution_id"))
        .containsExactly(install, install);
    assertThat(now.toString()).contains("p5432").doesNotContain(ShopBlueprint.PASSWORD);
    assertThat(then.at("/nodes/0/states").toString()).isEqualTo("{\"uninitialized\":1}");
    assertThat(then.toString()).doesNotContain("p5432", ShopBlueprint.PASSWORD, "orrery:encrypted");
  }

  @Test
  void theLogIsFilteredAndAWrongFilterIsNamed() throws InterruptedException {
    ShopBlueprint.deploy(client, "shop", gate);
    String log = "/orrery/v1/executions/" + client.run("shop", "install") + "/log?";

    assertThat(client.list(log + "only=output&search=START", "message")).contains("starting");
    assertThat(client.list(log + "only=events", "type")).containsOnly("cloudify_event");
    assertThat(client.list(log + "instance=web&only=output", "message")).isEmpty();
    assertThat(client.send("GET " + log + "level=loud").refused(400, "bad_parameters_error"))
        .contains("'level'");
  }

  @Test
  void workflowsComeWithTheirParametersAndWithoutTheEnginesOwn() {
    ShopBlueprint.deploy(client, "shop", gate);

    JsonNode workflows = client.get(SHOP + "workflows");

    assertThat(workflows.at("/scale/delta/type").asText()).isEqualTo("integer");
    assertThat(workflows.fieldNames())
        .toIterable()
        .contains("install", "heal")
        .doesNotContain("edit_instance", "refresh_proxies");
    ServerAddress address = new ServerAddress(server.address(), client.headers(), Optional.empty());
    try (Orrery remote = new RemoteOrrery(address, Assertions::fail, Optional.empty())) {
      assertThat(Futures.await(remote.executions().workflows("shop")))
          .isEqualTo(Futures.await(server.engine.executions().workflows("shop")));
    }
  }

  @Test
  void aFormIsToldWhatIsSensitiveAndGetsNoSuchDefault() {
    ShopBlueprint.deploy(client, "shop", gate);

    JsonNode inputs = client.get("/orrery/v1/blueprints/shop/inputs");

    assertThat(inputs.at("/password/sensitive").asBoolean()).isTrue();
    assertThat(inputs.at("/password/default").asText()).isEqualTo("********");
    assertThat(inputs.at("/greeting/sensitive").asBoolean()).isFalse();
    assertThat(inputs.at("/greeting/default").asText()).isEqualTo("hello");
  }
}
