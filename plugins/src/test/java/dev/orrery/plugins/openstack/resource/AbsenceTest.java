package dev.orrery.plugins.openstack.resource;

import static dev.orrery.plugins.script.TestInvocation.dict;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.orrery.api.Side;
import dev.orrery.dsl.api.net.NetworkSettings;
import dev.orrery.plugins.ctx.ResourceReader;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.plugins.openstack.client.Account;
import dev.orrery.plugins.openstack.client.CloudClient;
import dev.orrery.plugins.openstack.client.CloudFault;
import dev.orrery.plugins.openstack.client.CloudSessions;
import dev.orrery.plugins.openstack.client.ResourceLookup;
import dev.orrery.plugins.openstack.client.ResourceType;
import dev.orrery.plugins.script.TestInstance;
import dev.orrery.plugins.script.TestInvocation;
import dev.orrery.spi.plugin.Subject;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When "not found" is believed. The services' own answers are those of OpenStack Zed. */
class AbsenceTest {
  private static final String GONE = "{'NeutronError': {'type': 'NetworkNotFound'}}";

  private final CloudSessions clouds =
      new CloudSessions(Duration.ofMinutes(1), InstantSource.system());
  private final TestInstance network = new TestInstance("network");
  private volatile int status = 404;
  private volatile String body = GONE;
  private HttpServer http;
  private String url;

  @BeforeEach
  void start() throws IOException {
    http = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    url = "http://127.0.0.1:" + http.getAddress().getPort();
    http.createContext("/v3/auth/tokens", this::logIn);
    http.createContext("/", exchange -> answer(exchange, status, body));
    http.start();
    network.runtime = dict("{'id': 'x1', 'type': 'network', 'orrery_marker': 'm'}");
  }

  @AfterEach
  void stop() {
    http.stop(0);
  }

  private void logIn(HttpExchange exchange) throws IOException {
    String project =
        new String(exchange.getRequestBody().readAllBytes(), UTF_8).contains("prod")
            ? "prod"
            : "test";
    String catalogue =
        Stream.of("network", "compute", "image", "volumev3", "identity")
            .flatMap(
                type ->
                    Stream.of("one", "two")
                        .map(
                            region ->
                                "{'type': '%s', 'endpoints': [{'interface': 'public', 'region_id': '%s', 'url': '%s/%2$s'}]}"
                                    .formatted(type, region, url)))
            .collect(Collectors.joining(","));
    answer(
        exchange,
        200,
        """
        {'token': {'issued_at': '2001-01-01T10:00:00Z', 'expires_at': '2001-01-01T11:00:00Z',
          'project': {'id': '%s'}, 'catalog': [%s]}}
        """
            .formatted(project, catalogue));
  }

  private static void answer(HttpExchange exchange, int status, String json) throws IOException {
    exchange.getResponseHeaders().add("X-Subject-Token", "token");
    exchange.sendResponseHeaders(status, 0);
    exchange.getResponseBody().write(json.replace('\'', '"').getBytes(UTF_8));
    exchange.close();
  }

  private CloudClient cloud(String more) {
    String login = "{'auth_url': '%s', 'username': 'u', 'password': 'p', %s}".formatted(url, more);
    return clouds.of(Account.in(new InputMap("", dict(login))), NetworkSettings.DIRECT, () -> {});
  }

  private void check(Subject subject, String account) throws InterruptedException {
    TestInvocation call = new TestInvocation();
    call.subject = subject;
    new ScopeCheck(
            new ResourceSpec(call, PluginGeneration.THIRD, cloud(account), new ResourceReader()))
        .require(ResourceType.NETWORKS);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          NETWORKS | {'NeutronError': {'type': 'NetworkNotFound', 'message': 'Network x1 could not be found.'}}
          SERVERS  | {'itemNotFound': {'code': 404, 'message': 'Instance x1 could not be found.'}}
          VOLUMES  | {'itemNotFound': {'code': 404, 'message': 'Volume x1 could not be found.'}}
          IMAGES   | {'message': 'No image found with ID x1<br /><br />', 'code': '404 Not Found'}
          PROJECTS | {'error': {'code': 404, 'message': 'Could not find project: x1.'}}
          """)
  void onlyTheServiceItselfCanSayIt(ResourceType type, String genuine) throws InterruptedException {
    CloudClient cloud = cloud("'project_id': 'prod'");
    body = genuine;
    assertThat(cloud.find(type, "x1")).isEmpty();

    for (String foreign :
        new String[] {
          "default backend - 404",
          "<p>The requested URL /v2/images/x1 was not found on this server.</p>",
          "{'message': 'no Route matched with those values'}",
          "{'error': {'code': 404, 'message': 'Not Found'}}",
          "{'NeutronError': {'type': 'HTTPNotFound', 'message': 'The resource could not be found.'}}"
        }) {
      body = foreign;
      assertThatThrownBy(() -> cloud.delete(type.at("x1")), foreign)
          .isInstanceOfSatisfying(
              CloudFault.class,
              fault -> assertThat(fault.remedy()).isEqualTo(CloudFault.Remedy.RETRY));
    }
  }

  @Test
  void anAnswerInAnotherFormIsNoEmptyList() {
    status = 200;
    body = "{'versions': []}";
    CloudClient cloud = cloud("'project_id': 'prod'");

    assertThatThrownBy(() -> cloud.list(ResourceType.NETWORKS)).isInstanceOf(CloudFault.class);
    assertThatThrownBy(() -> cloud.find(ResourceType.NETWORKS, "x1"))
        .isInstanceOf(CloudFault.class);
  }

  @Test
  void whatIsCreatedIfMissingMustReallyBeMissing() {
    body = "default backend - 404";
    ResourceLookup lookup =
        new ResourceLookup(cloud("'project_id': 'prod'"), ResourceType.KEY_PAIRS);

    assertThatThrownBy(() -> lookup.any("my key", "resource_id")).isInstanceOf(CloudFault.class);
  }

  @Test
  void anotherProjectRegionOrEndpointIsNotBelievedForAResourceOrItsLinks() throws Exception {
    new ResourceInstance(network)
        .placeIn(cloud("'project_id': 'prod'").scopeOf(ResourceType.NETWORKS));
    TestInstance other = new TestInstance("other");
    Subject link = new Subject.OfRelationship(other, other.connectTo(network), Side.SOURCE);

    for (Subject subject : new Subject[] {new Subject.OfNode(network), link}) {
      check(subject, "'project_id': 'prod', 'region': 'one'");
      check(subject, "'project_id': 'prod', 'neutron_url': '%s/one'".formatted(url));
      for (String account :
          new String[] {
            "'project_id': 'test'",
            "'project_id': 'prod', 'region': 'two'",
            "'project_id': 'prod', 'neutron_url': '%s/three'".formatted(url)
          }) {
        assertThatThrownBy(() -> check(subject, account), account).isInstanceOf(OutOfScope.class);
      }
    }
  }

  @Test
  void aResourceWithNoScopeGetsOneWhenItsOwnerSeesIt() throws InterruptedException {
    Subject subject = new Subject.OfNode(network);
    assertThatThrownBy(() -> check(subject, "'project_id': 'test'")).isInstanceOf(OutOfScope.class);

    status = 200;
    body = "{'network': {'id': 'x1', 'project_id': 'prod'}}";
    check(subject, "'project_id': 'test'");
    assertThat(new ResourceInstance(network).scope()).isEmpty();

    check(subject, "'project_id': 'prod'");
    assertThat(network.runtime.get("orrery_scope"))
        .contains(dict("{'project_id': 'prod', 'region': 'one'}"));
  }

  @Test
  void withNoScopeABlueprintThatStatesItsAccountIsBelieved() throws InterruptedException {
    String account = "'project_id': 'prod', 'region': 'one'";
    network.properties = dict("{'client_config': {'project_id': 'prod'}}");
    assertThatThrownBy(() -> check(new Subject.OfNode(network), account))
        .isInstanceOf(OutOfScope.class);

    network.properties = dict("{'client_config': {%s}}".formatted(account));
    check(new Subject.OfNode(network), account);
  }

  @Test
  void aNameIsNotTakenForAnOperatorOrAPattern() throws InterruptedException {
    List<String> queries = new CopyOnWriteArrayList<>();
    http.createContext(
        "/one",
        exchange -> {
          queries.add(exchange.getRequestURI().getQuery());
          String found = "[{'id': '1', 'name': 'in:a,(b'}, {'id': '2', 'name': 'in a b'}]";
          answer(exchange, 200, "{'images': %1$s, 'servers': %1$s}".formatted(found));
        });
    CloudClient cloud = cloud("'project_name': 'prod'");

    for (ResourceType type : List.of(ResourceType.IMAGES, ResourceType.SERVERS)) {
      assertThat(new ResourceLookup(cloud, type).one("in:a,(b", "name").id()).isEqualTo("1");
    }
    assertThat(queries).containsExactly("name=eq:in:a,(b", "name=in.*a.*b");
  }
}
