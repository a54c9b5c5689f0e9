package dev.orrery.plugins.openstack.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.orrery.dsl.api.Values;
import dev.orrery.dsl.api.net.NetworkSettings;
import dev.orrery.dsl.api.net.PemFile;
import dev.orrery.dsl.api.net.TlsIdentity;
import dev.orrery.dsl.api.net.TlsTrust;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.input.InheritedEnvironment;
import dev.orrery.plugins.input.InputMap;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where an account comes from, and how it is used, against a server that only notes log-ins. */
class LoginTest {
  private static final Path PEMS = Path.of("../dsl/src/test/resources/pem");

  @TempDir Path folder;

  private final Map<String, String> environment = new HashMap<>();
  private final List<String> logins = new CopyOnWriteArrayList<>();
  private final AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
  private final CloudSessions clouds = new CloudSessions(Duration.ofMinutes(1), now::get);
  private HttpServer keystone;

  @BeforeEach
  void start() throws IOException {
    serve(HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0), "http");
    environment.put("OPENSTACK_CONFIG_PATH", folder.resolve("config.json").toString());
    environment.put("OS_CLIENT_CONFIG_FILE", folder.resolve("clouds.yaml").toString());
    environment.putAll(
        Map.of("OS_USERNAME", "ann", "OS_PASSWORD", "from-env", "OS_PROJECT_ID", "p1"));
  }

  private void serve(HttpServer server, String scheme) {
    keystone = server;
    server.createContext(
        "/v3/auth/tokens",
        exchange -> {
          logins.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8).replace("\"", ""));
          exchange.getResponseHeaders().add("X-Subject-Token", "token");
          exchange.sendResponseHeaders(201, 0);
          exchange
              .getResponseBody()
              .write(
                  """
                  {"token": {"project": {"id": "p"},
                    "issued_at": "2001-01-01T10:00:00.000000Z", "expires_at": "2001-01-01T11:00:00.000000Z"}}
                  """
                      .getBytes(UTF_8));
          exchange.close();
        });
    server.start();
    environment.put(
        "OS_AUTH_URL", scheme + "://127.0.0.1:" + server.getAddress().getPort() + "/v2.0/");
  }

  @AfterEach
  void stop() {
    keystone.stop(0);
  }

  private String logIn(String config) throws InterruptedException {
    InputMap stated =
        new InputMap("", (Value.Dict) Values.parse(config, "test").result().orElseThrow());
    clouds
        .of(
            new AccountResolver(new InheritedEnvironment(environment, Path.of("")))
                .complete(Account.in(stated)),
            NetworkSettings.of(environment),
            () -> {})
        .projectId();
    return logins.get(logins.size() - 1);
  }

  @Test
  void laterSourcesWinAndEmptyValuesDoNot() throws Exception {
    Files.writeString(
        folder.resolve("config.json"),
        "\uFEFF{\"password\": \"from-file\", \"user_domain_name\": \"staff\"}\r\n");

    assertThat(logIn("{username: '', tenant_name: shop}"))
        .contains(
            "name:ann,domain:{name:staff},password:from-file",
            "project:{name:shop,domain:{id:default}}");
  }

  @Test
  void cloudsYamlRanksBelowVariablesUnlessTheBlueprintNamesIt() throws Exception {
    Files.writeString(
        folder.resolve("clouds.yaml"),
        """
        clouds:
          lab: {auth: {username: bob, user_domain_id: d1}}
          robot:
            auth_type: v3applicationcredential
            auth: {auth_url: '%s', application_credential_id: c1, application_credential_secret: s1}
        """
            .formatted(environment.get("OS_AUTH_URL")));
    environment.put("OS_CLOUD", "lab");

    assertThat(logIn("{}")).contains("name:ann,domain:{id:d1}");
    assertThat(logIn("{cloud: robot}"))
        .contains("application_credential:{id:c1,secret:s1}")
        .doesNotContain("ann", "scope");
    assertThatThrownBy(() -> logIn("{cloud: rabbit}"))
        .hasMessageContaining("no clouds.yaml has the cloud 'rabbit'");
  }

  @Test
  void aDamagedFileIsNotQuoted() throws Exception {
    Files.writeString(folder.resolve("config.json"), "{\"password\": \"hunter2\" [");

    assertThatThrownBy(() -> logIn("{}"))
        .hasMessageContaining("config.json")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void whatIsMissingOrUnsupportedIsNamed() {
    assertThatThrownBy(() -> logIn("{auth_type: v3oidcpassword}"))
        .hasMessageContaining("'v3oidcpassword' is not supported");
    assertThatThrownBy(() -> logIn("{auth_url: keystone.invalid}"))
        .hasMessageContaining("is no http or https URL");
    environment.remove("OS_PASSWORD");
    assertThatThrownBy(() -> logIn("{}")).hasMessageContaining("needs 'password'");
  }

  @Test
  void aTokenIsSharedAndRenewedBeforeItExpires() throws Exception {
    logIn("{}");
    now.set(Instant.EPOCH.plus(Duration.ofMinutes(50)));
    logIn("{}");
    assertThat(logins).hasSize(1);

    now.set(Instant.EPOCH.plus(Duration.ofMinutes(59)));
    logIn("{}");
    assertThat(logins).hasSize(2);
  }

  @Test
  void aPrivateAuthorityIsTrustedOnlyWhenItIsNamed() throws Exception {
    Path certificate = PEMS.resolve("issuer.crt");
    SSLContext context =
        TlsIdentity.of(PemFile.read(PEMS.resolve("ec.crt")), PemFile.read(PEMS.resolve("ec.key")))
            .context(TlsTrust.JVM);
    HttpsServer secure =
        HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    secure.setHttpsConfigurator(new HttpsConfigurator(context));
    keystone.stop(0);
    serve(secure, "https");

    assertThatThrownBy(() -> logIn("{}"))
        .isInstanceOf(BadInput.class)
        .hasMessageContainingAll("not trusted", "ca_cert");
    assertThat(logins).isEmpty();
    logIn("{ca_cert: '%s'}".formatted(certificate));
    logIn("{insecure: true}");
    environment.put("REQUESTS_CA_BUNDLE", certificate.toString());
    logIn("{}");
    assertThat(logins).hasSize(3);
  }

  @Test
  void theCloudIsReachedThroughAProxy() throws Exception {
    environment.put("http_proxy", "127.0.0.1:" + keystone.getAddress().getPort());

    assertThat(logIn("{auth_url: 'http://keystone.invalid/v3'}")).contains("password:from-env");
  }

  @Test
  void aPasswordFollowsARedirectOnlyOnItsHost() throws Exception {
    int port = keystone.getAddress().getPort();
    for (String host : List.of("127.0.0.1", "localhost")) {
      keystone.createContext(
          "/to/" + host,
          exchange -> {
            String target = "http://%s:%d/v3/auth/tokens".formatted(host, port);
            exchange.getResponseHeaders().add("Location", target);
            exchange.sendResponseHeaders(301, -1);
            exchange.close();
          });
    }
    String config = "{auth_url: 'http://127.0.0.1:" + port + "/to/%s'}";

    assertThatThrownBy(() -> logIn(config.formatted("localhost")))
        .hasMessageContaining("redirects to another host, http://localhost:" + port);
    assertThat(logins).isEmpty();
    assertThat(logIn(config.formatted("127.0.0.1"))).contains("password:from-env");
  }
}
