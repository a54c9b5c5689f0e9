package dev.orrery.plugins.openstack.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.orrery.dsl.api.Values;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.input.Inherited;
import dev.orrery.plugins.input.Settings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where an account comes from, and how it is used, against a server that only notes log-ins. */
class LoginTest {
  @TempDir Path folder;

  private final Map<String, String> environment = new HashMap<>();
  private final List<String> logins = new CopyOnWriteArrayList<>();
  private final AtomicReference<Instant> now = new AtomicReference<>(Instant.EPOCH);
  private final Clouds clouds = new Clouds(Duration.ofMinutes(1), now::get);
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
    Settings stated =
        new Settings("", (Value.Dict) Values.parse(config, "test").result().orElseThrow());
    clouds
        .of(
            new Accounts(new Inherited(environment, Path.of(""))).complete(Account.in(stated)),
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
    Path store = folder.resolve("keys.p12");
    Path certificate = folder.resolve("ca.pem");
    keytool(store, "-genkeypair", "-keyalg", "EC", "-dname", "CN=test", "-ext", "san=ip:127.0.0.1");
    keytool(store, "-exportcert", "-rfc", "-file", certificate.toString());
    KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
    keys.init(KeyStore.getInstance(store.toFile(), "secret".toCharArray()), "secret".toCharArray());
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), null, null);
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
    assertThat(logins).hasSize(2);
  }

  private static void keytool(Path store, String... words) throws Exception {
    List<String> command =
        new ArrayList<>(
            List.of(Path.of(System.getProperty("java.home"), "bin", "keytool").toString()));
    command.addAll(List.of(words));
    command.addAll(List.of("-keystore", store.toString(), "-storepass", "secret"));
    assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
  }
}
