package dev.orrery.app.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BadRequestsTest extends WithServer {
  private static final List<String> FIELDS =
      List.of(
          "value",
          "blueprint_id",
          "deployment_id",
          "workflow_id",
          "inputs",
          "parameters",
          "labels",
          "filter_rules",
          "action",
          "version",
          "runtime_properties",
          "state",
          "since",
          "recurrence",
          "weekdays",
          "rrule",
          "count",
          "slip",
          "expiration_date",
          "reinstall_list",
          "arguments",
          "runs");
  private static final List<String> VALUES =
      List.of(
          "null",
          "-1",
          "1e400",
          "99999999999999999999",
          "true",
          "''",
          "'dep'",
          "'shop'",
          "'absent'",
          "'\\u0000'",
          "'+999999 years'",
          "[]",
          "[null]",
          "[{}]",
          "[{'a': 1}]",
          "[null, {}]",
          "{}",
          "{'a': {'orrery:encrypted': 'x'}}",
          "{'get_input': []}");

  private List<String> requests() {
    return Stream.concat(
            server.routes().stream()
                .filter(route -> Set.of("PUT", "POST", "PATCH").contains(route.method()))
                .map(
                    route -> route.toString().replaceAll("\\{\\w+}", "dep") + "?deployment_id=dep"),
            server.calls().all().stream().map(method -> "POST /orrery/v1/calls/" + method.path()))
        .sorted()
        .toList();
  }

  @Test
  void whatIsNoJsonObjectGetsA4xxEverywhereAndStoresNothing() {
    ShopBlueprint.deploy(client, "dep", gate);
    long position = server.storage.logs().position();

    for (String request : requests()) {
      for (String body : List.of("{", "[]", "null", "{'a': 1} x", "[".repeat(5000), "\0")) {
        boolean namesNothing =
            !request.startsWith("PUT")
                && request.matches(".*/(execution-schedules|calls)/dep\\b.*");
        JsonNode error = client.send(request, body).is(namesNothing ? 404 : 400);
        assertThat(error.fieldNames())
            .toIterable()
            .contains("message", "error_code", "server_traceback");
      }
    }
    assertThat(server.storage.logs().position()).isEqualTo(position);
    assertThat(client.list("blueprints", "id")).containsExactly("shop");
  }

  @Test
  void aNullAmongACallsItemsIsRefused() {
    ShopBlueprint.deploy(client, "dep", gate);

    client
        .send(
            "POST /orrery/v1/calls/deployments/replaceLabels-3",
            "{'arguments': ['dep', [null], 'ada']}")
        .is(400);
  }

  @Test
  void noMixOfFieldsAndTypesFailsTheServer() {
    ShopBlueprint.deploy(client, "dep", gate);
    Random random = new Random(1);
    Supplier<String> value = () -> VALUES.get(random.nextInt(VALUES.size()));
    String valid =
        "'blueprint_id': 'shop', 'deployment_id': 'dep', 'workflow_id': 'rollback', 'since': '+1day', 'version': 1";
    String instance = client.list("node-instances", "id").get(0);

    for (String request : requests()) {
      for (int round = 0; round < 25; round++) {
        String body =
            request.contains("/calls/") && request.matches(".*\\d$")
                ? Stream.generate(value)
                    .limit(request.charAt(request.length() - 1) - '0')
                    .collect(Collectors.joining(", ", "{'arguments': [", "]}"))
                : "{%s, '%s': %s}"
                    .formatted(valid, FIELDS.get(random.nextInt(FIELDS.size())), value.get());
        ApiClient.Reply reply =
            client.send(request.replace("node-instances/dep", "node-instances/" + instance), body);
        assertThat(reply.status()).as("%s %s: %s", request, body, reply.text()).isLessThan(500);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "deployments?_size=-1",
        "deployments?_offset=x",
        "deployments?_get_all_results=maybe",
        "events?_range=a",
        "events?_range=@timestamp,soon,",
        "execution-schedules/a"
      })
  void aWrongQueryIsA400(String path) {
    client.send("GET " + path).refused(400, "bad_parameters_error");
  }

  @Test
  void whatIsNoHttpGetsTheSameShape() throws IOException {
    for (String line : List.of("GET /api/v3.1/%zz HTTP/1.1", "BREW / HTTP/1.1", "GET / HTTP/9.9")) {
      try (Socket socket = new Socket(server.address().getHost(), server.address().getPort())) {
        socket.getOutputStream().write((line + "\r\nHost: here\r\n\r\n").getBytes(UTF_8));
        assertThat(new String(socket.getInputStream().readAllBytes(), UTF_8))
            .startsWith("HTTP/1.1 400")
            .contains("bad_parameters_error");
      }
    }
  }

  @Test
  void aBrokenOrOversizedUploadStoresNothing() throws Exception {
    restart("orrery.server { largest-body = 1KiB, largest-upload = 64KiB }");
    byte[] good = ShopBlueprint.archive("");

    for (byte[] broken :
        List.of(
            new byte[0],
            "text".repeat(999).getBytes(UTF_8),
            Arrays.copyOf(good, good.length / 2),
            new byte[] {0x1f, (byte) 0x8b, 8},
            ApiClient.zip("../../up", ""),
            ApiClient.zip("other.txt", ""))) {
      assertThat(
              client
                  .upload("bp", broken, "{'async_upload': true}")
                  .refused(400, "bad_parameters_error"))
          .contains("'archive'");
    }
    client.upload("bp", good, "{'application_file_name': '../../../etc/passwd'}").is(400);
    client.upload("bp", good, "{'application_file_name': 'a%00'}").is(400);
    client.upload("1st", good, "{}").is(400);
    client
        .send(
            "PUT blueprints/bp",
            "multipart/form-data; boundary=cut",
            "--cut\r\nno part".getBytes(UTF_8))
        .is(400);
    client.upload("bp", new byte[1 << 20], "{}").refused(413, "request_too_large_error");
    client
        .send("PUT secrets/big", "{'value': '%s'}".formatted("x".repeat(2000)))
        .refused(413, "request_too_large_error");
    HttpRequest chunked =
        client
            .to("secrets/big")
            .PUT(
                HttpRequest.BodyPublishers.ofInputStream(
                    () -> new ByteArrayInputStream(new byte[2000])))
            .build();
    assertThat(ApiClient.HTTP.send(chunked, HttpResponse.BodyHandlers.discarding()).statusCode())
        .isEqualTo(413);

    assertThat(client.list("blueprints", "id")).isEmpty();
    assertThat(client.list("secrets", "key")).isEmpty();
  }

  @Test
  void aServerWithTooManyStreamsSaysWhenToComeBack() throws Exception {
    restart("orrery.server { streams = 1 }");
    HttpRequest stream = client.to("/orrery/v1/deployments/dep/stream").build();
    try (InputStream first =
        ApiClient.HTTP.send(stream, HttpResponse.BodyHandlers.ofInputStream()).body()) {
      assertThat(first.read()).isEqualTo(':');
      ApiClient.Reply second = client.send("GET /orrery/v1/deployments/dep/stream");
      second.refused(429, "too_many_requests_error");
      assertThat(second.headers().firstValue("Retry-After")).contains("1");
      client.send("GET /ready").is(200);
    }
  }
}
