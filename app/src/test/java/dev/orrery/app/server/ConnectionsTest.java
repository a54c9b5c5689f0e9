package dev.orrery.app.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.api.Refusal;
import dev.orrery.api.Requester;
import dev.orrery.rest.access.Role;
import dev.orrery.rest.route.ApiResponse;
import dev.orrery.rest.route.Route;
import dev.orrery.rest.support.Futures;
import dev.orrery.server.http.HttpListener;
import dev.orrery.server.http.Router;
import dev.orrery.server.http.ServerSettings;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

/** Clients that are slow, many, revoked, or behind a proxy. */
class ConnectionsTest extends WithServer {
  private static final String LOG_IN = "POST /orrery/v1/session";

  @Test
  void aStalledUploadHoldsNoThreadAndIsRefusedIfItsTokenHasGoneSince() throws Exception {
    restart("orrery.server.threads = 1");
    String head =
        "PUT /api/v3.1/secrets/a HTTP/1.1\r\nHost: here\r\nContent-Length: 14\r\nExpect: 100-continue\r\nAuthentication-Token: %s\r\n\r\n"
            .formatted(server.tokenOf("leaver", Role.OPERATOR));
    try (Socket slow = send(head)) {
      BufferedReader answer = answerOn(slow);
      assertThat(answer.readLine()).contains("100");

      client.get("status");
      Futures.await(server.users.delete("leaver"));
      slow.getOutputStream().write("{\"value\": \"v\"}".getBytes(UTF_8));

      assertThat(answer.lines().filter(line -> line.startsWith("HTTP")).findFirst().orElseThrow())
          .contains("401");
    }
    assertThat(client.list("secrets", "key")).isEmpty();
  }

  @Test
  void aFullServerSaysWhenToComeBackAndStillPassesItsHealthCheck() throws Exception {
    CompletableFuture<ApiResponse> held = new CompletableFuture<>();
    Router router =
        new Router(
            List.of(
                Route.of("GET /held", Role.NOBODY, any -> held.join()),
                Route.of("GET /health", Role.NOBODY, any -> ApiResponse.empty())
                    .as(Route.Kind.HEALTH_CHECK)),
            incoming -> CompletableFuture.completedStage(Optional.empty()),
            (route, status, taken) -> {});
    ServerSettings tiny =
        ServerSettings.of(
            ConfigFactory.parseString("orrery.server { port = 0, threads = 1, backlog = 1 }"));
    try (HttpListener listener = new HttpListener(tiny, router)) {
      ApiClient anyone = new ApiClient(listener.address(), Map.of());
      CompletableFuture<HttpResponse<Void>> first = new CompletableFuture<>();
      for (int i = 0; i < 3; i++) {
        var unused =
            ApiClient.HTTP
                .sendAsync(anyone.to("/held").build(), HttpResponse.BodyHandlers.discarding())
                .thenAccept(first::complete);
      }

      assertThat(first.join().statusCode()).isEqualTo(503);
      assertThat(first.join().headers().firstValue("Retry-After")).isPresent();
      anyone.send("GET /health").is(204);
      held.complete(ApiResponse.empty());
    }
  }

  @Test
  void healthChecksPassAsLoadBalancersSendThem() throws IOException {
    for (String line :
        List.of("GET /ready", "HEAD /ready", "OPTIONS /ready", "HEAD /health", "OPTIONS /")) {
      try (Socket socket = send(line + " HTTP/1.0\r\n\r\n")) {
        assertThat(answerOn(socket).readLine()).as(line).contains("200");
      }
    }
  }

  @Test
  void littleIsReadBeforeALogInAndNothingCostlyAfter() {
    asConsole(server.as(Role.NOBODY))
        .send(LOG_IN, "{'x': '%s'}".formatted("x".repeat(20_000)))
        .refused(413, "request_too_large_error");
    for (String costly : List.of("9".repeat(5_000), "[" + "{},".repeat(300_000) + "{}]")) {
      for (ApiClient.Reply reply :
          List.of(
              client.send("POST provider/context", "{'context': {'x': %s}}".formatted(costly)),
              client.send(
                  "POST /orrery/v1/calls/deployments/get-1",
                  "{'arguments': [%s]}".formatted(costly)),
              client.send(
                  "POST /orrery/v1/calls/plugins/setProviderContext-1",
                  "{'arguments': ['%s']}".formatted(costly)))) {
        assertThat(reply.refused(400, "bad_parameters_error")).contains("4300 digits");
      }
    }
  }

  @Test
  void streamsEndWithTheirCredentialsAndNoOthersDo() throws Exception {
    ShopBlueprint.deploy(client, "dep", gate);
    String token = server.tokenOf("revoked", Role.VIEWER);
    ApiClient deleted = client.with("Authentication-Token", server.tokenOf("deleted", Role.VIEWER));
    server.tokenOf("changed", Role.VIEWER);
    List<InputStream> ending =
        List.of(
            open(client.with("Authentication-Token", token), "deployments/dep/stream"),
            open(deleted, "watches/w?deployment_id=dep"),
            open(
                ApiClient.basic(server.address(), "changed", ServerFixture.PASSWORD),
                "deployments/dep/changes"));

    try (InputStream lasting = open(client, "deployments/dep/stream")) {
      server
          .users
          .tokens()
          .revoke(server.users.tokens().find(token).orElseThrow(), Requester.UNNAMED);
      Futures.await(server.users.delete("deleted"));
      Futures.await(server.users.setPassword("changed", "another"));
      for (InputStream each : ending) {
        assertThat(each.readAllBytes()).isNotEmpty();
      }

      client.send("PATCH deployments/dep", "{'labels': [{'still': 'heard'}]}").is(200);
      assertThat(
              new BufferedReader(new InputStreamReader(lasting, UTF_8))
                  .lines()
                  .anyMatch(line -> line.contains("heard")))
          .isTrue();
    }
  }

  @Test
  void onlyATrustedProxySaysWhoTheClientIsAndHowItCame() {
    String right = "{'username': 'admin', 'password': '%s'}".formatted(ServerFixture.PASSWORD);
    assertThat(cookieOf(from("192.0.2.1").with("X-Forwarded-Proto", "https").send(LOG_IN, right)))
        .doesNotContain("Secure");
    failFiveTimes(attempt -> "192.0.2." + attempt);
    from("192.0.2.9").send(LOG_IN, right).is(429);

    restart("orrery.server.trusted-proxies = [\"127.0.0.1\", \"10.0.0.0/8\", \"fd00::/8\"]");
    failFiveTimes(
        attempt -> "198.51.100.%d, 192.0.2.1:500%d, 10.1.2.3, fd00::1".formatted(attempt, attempt));
    from("192.0.2.1").send(LOG_IN, right).is(429);
    assertThat(cookieOf(from("192.0.2.2").send(LOG_IN, right))).contains("Secure");
    assertThat(cookieOf(from("192.0.2.2").with("X-Forwarded-Proto", "http").send(LOG_IN, right)))
        .doesNotContain("Secure");

    for (String wrong : List.of("proxy.example", "10.0.0.0/33", "10.0.0", "a b")) {
      Config settings =
          ConfigFactory.parseMap(Map.of("orrery.server.trusted-proxies", List.of(wrong)));
      assertThatThrownBy(() -> ServerSettings.of(settings))
          .isInstanceOf(Refusal.class)
          .hasMessageContaining(wrong);
    }
  }

  private void failFiveTimes(IntFunction<String> addresses) {
    for (int attempt = 1; attempt <= 5; attempt++) {
      from(addresses.apply(attempt))
          .send(LOG_IN, "{'username': 'admin', 'password': 'guess'}")
          .is(401);
    }
  }

  private ApiClient from(String addresses) {
    return asConsole(new ApiClient(server.address(), Map.of("X-Forwarded-For", addresses)));
  }

  private static ApiClient asConsole(ApiClient client) {
    return client.with("X-Orrery-Console", "1");
  }

  private static String cookieOf(ApiClient.Reply reply) {
    return reply.headers().firstValue("Set-Cookie").orElseThrow();
  }

  private static InputStream open(ApiClient reader, String path) throws Exception {
    HttpResponse<InputStream> response =
        ApiClient.HTTP.send(
            reader.to("/orrery/v1/" + path).build(), HttpResponse.BodyHandlers.ofInputStream());
    assertThat(response.headers().firstValue("X-Accel-Buffering")).contains("no");
    return response.body();
  }

  private Socket send(String text) throws IOException {
    Socket socket = new Socket(server.address().getHost(), server.address().getPort());
    socket.getOutputStream().write(text.getBytes(UTF_8));
    return socket;
  }

  private static BufferedReader answerOn(Socket socket) throws IOException {
    return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
  }
}
