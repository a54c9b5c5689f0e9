package dev.orrery.plugins.openstack.link;

import static dev.orrery.plugins.script.TestInvocation.dict;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.orrery.api.Side;
import dev.orrery.dsl.api.net.NetworkSettings;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.ctx.ResourceReader;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.plugins.openstack.client.Account;
import dev.orrery.plugins.openstack.client.CloudClient;
import dev.orrery.plugins.openstack.client.CloudSessions;
import dev.orrery.plugins.openstack.resource.PluginGeneration;
import dev.orrery.plugins.openstack.resource.ResourceSpec;
import dev.orrery.plugins.script.TestInstance;
import dev.orrery.plugins.script.TestInvocation;
import dev.orrery.spi.plugin.Subject;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a server's runtime properties say of its floating IPs, in a cloud that has little else. */
class AssociationTest {
  /** The port that each floating IP leads to. Its address is its id too. */
  private final Map<String, String> leadsTo = new ConcurrentSkipListMap<>();

  private final TestInstance server = new TestInstance("server");
  private HttpServer http;
  private CloudClient cloud;

  @BeforeEach
  void start() throws IOException {
    http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    http.createContext(
        "/v3/auth/tokens",
        exchange ->
            answer(
                exchange,
                200,
                "{'token': {'issued_at': '2001-01-01T10:00:00Z', 'expires_at': '2001-01-01T11:00:00Z'}}"));
    http.createContext(
        "/v2.0/ports",
        exchange ->
            answer(
                exchange,
                200,
                "{'ports': [{'id': 'nic', 'device_id': 's', 'fixed_ips': [{'ip_address': '10.0.0.5'}]}]}"));
    http.createContext("/v2.0/floatingips", this::serveFloatingIps);
    http.start();
    String login =
        "{'auth_url': '%1$s', 'neutron_url': '%1$s', 'username': 'u', 'password': 'p', 'project_id': 'p'}"
            .formatted("http://127.0.0.1:" + http.getAddress().getPort());
    cloud =
        new CloudSessions(Duration.ofMinutes(1), InstantSource.system())
            .of(Account.in(new InputMap("", dict(login))), NetworkSettings.DIRECT, () -> {});
    leadsTo.putAll(Map.of("192.0.2.1", "", "192.0.2.2", ""));
    server.runtime =
        dict(
            """
            {'id': 's', 'type': 'server', 'orrery_marker': 'm', 'ip': '10.0.0.5',
             'ipv4_addresses': ['10.0.0.5'], 'ipv6_addresses': ['fd00::5']}
            """);
  }

  @AfterEach
  void stop() {
    http.stop(0);
  }

  private void serveFloatingIps(HttpExchange exchange) throws IOException {
    String id = exchange.getRequestURI().getPath().replaceFirst(".*floatingips/?", "");
    if (id.isEmpty()) {
      String all = leadsTo.keySet().stream().map(this::floatingIp).collect(joining(","));
      answer(exchange, 200, "{'floatingips': [" + all + "]}");
    } else if (leadsTo.containsKey(id)) {
      if (exchange.getRequestMethod().equals("PUT")) {
        Value.Dict body = dict(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
        leadsTo.put(id, new InputMap("", body).map("floatingip").text("port_id").orElse(""));
      }
      answer(exchange, 200, "{'floatingip': " + floatingIp(id) + "}");
    } else {
      answer(exchange, 404, "{'NeutronError': {'type': 'FloatingIPNotFound'}}");
    }
  }

  private String floatingIp(String id) {
    return "{'id': '%1$s', 'floating_ip_address': '%1$s', 'port_id': '%2$s'}"
        .formatted(id, leadsTo.get(id));
  }

  private static void answer(HttpExchange exchange, int status, String json) throws IOException {
    exchange.getResponseHeaders().add("X-Subject-Token", "token");
    exchange.sendResponseHeaders(status, 0);
    exchange.getResponseBody().write(json.replace('\'', '"').getBytes(UTF_8));
    exchange.close();
  }

  private LinkEnds serverAnd(String address) {
    TestInstance target = new TestInstance("address");
    target.runtime = dict("{'id': '%s', 'type': 'floatingip'}".formatted(address));
    TestInvocation call = new TestInvocation();
    call.subject = new Subject.OfRelationship(server, server.connectTo(target), Side.SOURCE);
    return LinkEnds.of(new ResourceSpec(call, PluginGeneration.THIRD, cloud, new ResourceReader()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          {}                                           | 10.0.0.5  | 10.0.0.5
          {'use_public_ip': true}                      | 192.0.2.1 | 10.0.0.5
          {'use_public_ip': true, 'use_ipv6_ip': true} | 192.0.2.1 | fd00::5
          """)
  void unlinkingTakesBackWhatLinkingRecorded(String properties, String linked, String unlinked)
      throws Exception {
    server.properties = dict(properties);
    Value.Dict before = server.runtime;

    serverAnd("192.0.2.1").establish(FloatingIpLink::ofServer);
    assertThat(server.runtime.get("public_ip_address")).contains(Value.of("192.0.2.1"));
    assertThat(server.runtime.get("public_ip")).contains(Value.of("192.0.2.1"));
    assertThat(server.runtime.get("ip")).contains(Value.of(linked));

    serverAnd("192.0.2.1").unlink(FloatingIpLink::ofServer);
    assertThat(leadsTo).containsEntry("192.0.2.1", "");
    assertThat(server.runtime).isEqualTo(before.with("ip", Value.of(unlinked)));
  }

  @Test
  void anAddressThatIsGoneIsForgottenToo() throws Exception {
    Value.Dict before = server.runtime;
    serverAnd("192.0.2.1").establish(FloatingIpLink::ofServer);
    leadsTo.remove("192.0.2.1");

    serverAnd("192.0.2.1").unlink(FloatingIpLink::ofServer);

    assertThat(server.runtime).isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource({"192.0.2.1, 192.0.2.2", "192.0.2.2, 192.0.2.1"})
  void ofTwoAddressesTheOtherRemains(String unlinked, String other) throws Exception {
    server.properties = dict("{'use_public_ip': true}");
    serverAnd("192.0.2.1").establish(FloatingIpLink::ofServer);
    serverAnd("192.0.2.2").establish(FloatingIpLink::ofServer);

    serverAnd(unlinked).unlink(FloatingIpLink::ofServer);

    assertThat(server.runtime.get("public_ip_address")).contains(Value.of(other));
    assertThat(server.runtime.get("ip")).contains(Value.of(other));
  }
}
