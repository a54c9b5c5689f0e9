package dev.orrery.app.plugins.openstack;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.app.fixture.CommandResult;
import dev.orrery.app.fixture.ExternalData;
import dev.orrery.app.fixture.OrreryProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Exactly one of each resource, whatever happens between the engine and the cloud. */
class OpenStackFaultsTest extends WithCloud {
  private static final String EVERYTHING =
      "1 networks, 1 subnets, 1 routers, 2 ports, 1 security_groups, 1 floatingips, 1 keypairs, 1 images, 2 volumes, 1 servers";
  private static final String SERVER =
      "it: {type: ~Server, properties: {<<: *os, install_agent: false, image: tiny, flavor: m1.tiny}}";

  private final Set<String> met = ConcurrentHashMap.newKeySet();
  private FaultProxy proxy;

  @BeforeEach
  void standBetween() throws IOException {
    proxy = new FaultProxy(cloud);
    account.put("auth_url", proxy.keystone());
  }

  @AfterEach
  void stepAside() {
    proxy.close();
  }

  private Object[] installEverything() throws IOException, InterruptedException {
    become("admin");
    account.put("auth_url", proxy.keystone());
    return new Object[] {
      "install",
      cli.blueprint("openstack-everything"),
      "-d",
      "stack",
      withAccount(),
      cli.work(),
      "-i",
      "project=child-of-" + tenant.name,
      "--task-retries",
      10
    };
  }

  private JsonNode children() throws IOException, InterruptedException {
    return tenant
        .get(TestCloud.Api.KEYSTONE, "/projects?name=child-of-" + tenant.name)
        .get("projects");
  }

  private void assertEverythingIsWhole() throws IOException, InterruptedException {
    assertThat(tenant.inventory()).isEqualTo(EVERYTHING);
    JsonNode server = tenant.only("servers");
    assertThat(server.get("image").asText()).as("it boots from a volume").isEmpty();
    assertThat(server.at("/metadata/rank").asText()).isEqualTo("1");
    assertThat(Base64.getDecoder().decode(server.get("OS-EXT-SRV-ATTR:user_data").asText()))
        .asString(UTF_8)
        .endsWith("echo é");
    assertThat(server.get("security_groups").findValuesAsText("name")).contains("web");
    assertThat(tenant.all("volumes"))
        .extracting(each -> each.at("/attachments/0/server_id"))
        .containsOnly(server.get("id"));
    assertThat(property("data", "device_name")).startsWith("/dev/");
    assertThat(tenant.only("networks").get("name").asText()).isEqualTo("Zoë's (net) & co");
    assertThat(tenant.only("networks").get("description").asText())
        .startsWith("Ours, 100% (orrery-");
    assertThat(tenant.only("images").get("status").asText()).isEqualTo("active");
    assertThat(tenant.only("floatingips").get("fixed_ip_address").asText())
        .isEqualTo("10.1.0.9")
        .isEqualTo(property("server", "ip"));
    assertThat(
            tenant
                .only("security_groups")
                .get("security_group_rules")
                .findValuesAsText("port_range_min"))
        .containsExactly("22");
    assertThat(ExternalData.run("ssh-keygen", "-y", "-f", folder + "/keys/key.pem").strip())
        .isEqualTo(tenant.only("keypairs").at("/keypair/public_key").asText());
    assertThat(children()).hasSize(1);
    String child = children().at("/0/id").asText();
    assertThat(
            tenant
                .get(TestCloud.Api.NOVA, "/os-quota-sets/" + child)
                .at("/quota_set/instances")
                .asInt())
        .isEqualTo(3);
    assertThat(
            tenant
                .get(TestCloud.Api.KEYSTONE, "/role_assignments?scope.project.id=" + child)
                .get("role_assignments"))
        .hasSize(1);
  }

  /** Has the first of each change reach the cloud, and its answer reach nobody. */
  private void loseAnswers(Predicate<FaultProxy.Call> which, Runnable then) {
    proxy.meddler =
        call -> {
          FaultProxy.Answer answer = call.forward();
          if (call.changesSomething()
              && answer.status() < 300
              && which.test(call)
              && met.add(call.identity())) {
            then.run();
            return FaultProxy.Answer.LOST;
          }
          return answer;
        };
  }

  @Test
  void theAnswerToEveryChangeIsLost() throws Exception {
    loseAnswers(any -> true, () -> {});

    cli.run(installEverything()).succeeded();

    assertEverythingIsWhole();
    assertThat(met).filteredOn(each -> each.startsWith("POST")).hasSize(14);
    cli.run("uninstall", "stack", "--task-retries", 10).succeeded();
    assertThat(tenant.inventory()).isEmpty();
    assertThat(children()).isEmpty();
  }

  @Test
  void theEngineIsKilledAfterEveryCreation() throws Exception {
    AtomicReference<OrreryProcess> engine = new AtomicReference<>();
    loseAnswers(call -> call.method.equals("POST"), () -> engine.get().close());
    Object[] command = installEverything();

    int status;
    do {
      try (OrreryProcess child = cli.start(command)) {
        engine.set(child);
        CommandResult outcome = child.outcome();
        status = outcome.status();
        assertThat(status).as(outcome.err()).isIn(0, 128 + 9);
      }
      command = new Object[] {"resume"};
    } while (status != 0);

    assertEverythingIsWhole();
    assertThat(met).hasSize(14);
    proxy.meddler = FaultProxy.Call::forward;
    uninstallLeaves("");
    assertThat(children()).isEmpty();
  }

  @Test
  void uninstallFindsWhatWasMadeWithNoIdSavedAndALateTwin() throws Exception {
    proxy.meddler =
        call -> {
          if (!call.changesSomething()) {
            return call.forward();
          }
          call.forward();
          call.forward();
          return FaultProxy.Answer.LOST;
        };
    String nodes =
        "net: {type: ~Network, properties: *os}\ndisk: {type: ~Volume, properties: {<<: *os, volume: {size: 1}}}";

    cli.run(
            "install",
            blueprint("2.14.7", nodes),
            "-d",
            "stack",
            withAccount(),
            "--task-retries",
            0)
        .exited(1);

    assertThat(tenant.inventory()).isEqualTo("2 networks, 2 volumes");
    proxy.meddler = FaultProxy.Call::forward;
    uninstallLeaves("");
  }

  @Test
  void expiredTokensRateLimitsOutagesAndShortPagesAreSurvived() throws Exception {
    for (String name : List.of("twin", "twin", "twin")) {
      tenant.post(TestCloud.Api.NEUTRON, "/networks", Map.of("network", Map.of("name", name)));
    }
    cloud
        .admin()
        .post(
            TestCloud.Api.NOVA,
            "/flavors",
            Map.of("flavor", Map.of("id", "z", "name", "last", "ram", 64, "vcpus", 1, "disk", 1)));
    Set<String> expired = ConcurrentHashMap.newKeySet();
    proxy.meddler =
        call -> {
          String token = call.headers.getOrDefault("x-auth-token", "");
          if (call.changesSomething() && met.add("401" + call.identity())) {
            expired.add(token);
          }
          if (expired.contains(token)) {
            call.headers.put("x-auth-token", "expired");
          } else if (call.changesSomething() && met.add("429" + call.identity())) {
            return new FaultProxy.Answer(429, Map.of("Retry-After", "1"), "Slow down");
          } else if (call.changesSomething() && met.add("503" + call.identity())) {
            return new FaultProxy.Answer(
                503, Map.of(), "<html><h1>Service Unavailable</h1></html>");
          } else if (call.method.equals("GET")
              && call.path.matches(".*/(flavors|networks|images|detail)(\\?.*)?")
              && !call.path.contains("limit=")) {
            call.path += (call.path.contains("?") ? "&" : "?") + "limit=1";
          }
          return call.forward();
        };

    assertThat(
            install(
                    blueprint(
                        "2.14.7",
                        "it: {type: ~Network, properties: {<<: *os, use_external_resource: true, resource_id: twin}}"))
                .exited(1)
                .err())
        .contains("3 networks are named 'twin'");
    uninstallLeaves("3 networks");
    for (JsonNode network : tenant.all("networks")) {
      tenant.send("DELETE", TestCloud.Api.NEUTRON, "/networks/" + network.get("id").asText(), null);
    }

    CommandResult installed =
        install(blueprint("2.14.7", SERVER.replace("m1.tiny", "last"))).succeeded();

    assertThat(installed.err())
        .contains("Nova answered 429", "Slow down", "503", "Service Unavailable")
        .doesNotContain(expired);
    assertThat(tenant.only("servers").at("/flavor/original_name").asText()).isEqualTo("last");
    uninstallLeaves("");
  }

  @Test
  void anOldNovaThatIgnoresTagsGivesUpNobodysServer() throws Exception {
    tenant.post(
        TestCloud.Api.NOVA,
        "/servers",
        Map.of(
            "server",
            Map.of(
                "name",
                "theirs",
                "flavorRef",
                "1",
                "networks",
                "none",
                "imageRef",
                "11111111-1111-4111-8111-111111111111")));
    proxy.meddler =
        call -> {
          FaultProxy.Answer answer =
              call.forward().edited("\"version\": \"2\\.\\d+\"", "\"version\": \"2.20\"");
          return call.path.endsWith("/servers") && met.add(call.identity())
              ? FaultProxy.Answer.LOST
              : answer;
        };

    install(blueprint("2.14.7", SERVER)).succeeded();

    assertThat(tenant.all("servers"))
        .filteredOn(each -> each.get("metadata").has("orrery_marker"))
        .hasSize(1);
    uninstallLeaves("1 servers");
    assertThat(tenant.only("servers").get("name").asText()).isEqualTo("theirs");
  }

  @Test
  void healDeletesNothingWhenTheCloudCannotBeAsked() throws Exception {
    install(blueprint("2.14.7", "it: {type: ~Network, properties: *os}")).succeeded();
    JsonNode network = tenant.only("networks");
    proxy.meddler =
        call ->
            call.path.endsWith(network.get("id").asText()) && call.method.equals("GET")
                ? new FaultProxy.Answer(503, Map.of(), "")
                : call.forward();

    assertThat(
            cli.run("executions", "start", "heal", "-d", "stack", "--task-retries", 1)
                .succeeded()
                .err())
        .contains("the status is unknown");

    assertThat(tenant.only("networks")).isEqualTo(network);
  }

  @Test
  void onlyTheRightServiceAndProjectCanSayThatSomethingIsGone() throws Exception {
    cli.run(installEverything()).succeeded();
    proxy.meddler =
        call -> call.isLogin() ? call.forward() : new FaultProxy.Answer(404, Map.of(), "no route");
    cli.run("executions", "start", "heal", "-d", "stack", "--task-retries", 0).succeeded();

    CloudProject stranger = cloud.newTenant("member");
    proxy.meddler =
        call -> {
          if (call.isLogin()) {
            byte[] login =
                new String(call.body, UTF_8).replace(tenant.name, stranger.name).getBytes(UTF_8);
            System.arraycopy(login, 0, call.body, 0, login.length);
          }
          return call.forward();
        };
    cli.run("executions", "start", "heal", "-d", "stack").succeeded();
    assertThat(cli.run("uninstall", "stack").exited(1).err())
        .contains("Use the account that made it");
    assertEverythingIsWhole();

    proxy.meddler = FaultProxy.Call::forward;
    uninstallLeaves("");
  }

  /** No server of the test cloud posts a password, so the proxy does, as cloudbase-init would. */
  @Test
  void aWindowsServersPasswordIsWaitedForAndKeptSecret() throws Exception {
    Path encrypt =
        cli.write(
            "encrypt.sh",
            "cd \"$(dirname \"$0\")\"; ssh-keygen -y -f key >pub; ssh-keygen -e -m PKCS8 -f pub >pem\n"
                + "printf Adm1n-pa55 | openssl pkeyutl -encrypt -pubin -inkey pem | base64 -w0");
    proxy.meddler =
        call ->
            call.path.endsWith("/os-server-password") && !met.add(call.path)
                ? new FaultProxy.Answer(
                    200,
                    Map.of(),
                    "{\"password\": \"%s\"}".formatted(ExternalData.run("sh", encrypt.toString())))
                : call.forward();

    install(
            blueprint(
                "2.14.7",
                """
                key: {type: ~KeyPair, properties: {<<: *os, private_key_path: %s/key}}
                it:
                  type: ~WindowsServer
                  properties: {<<: *os, image: tiny, flavor: m1.tiny}
                  relationships: [{type: ~server_connected_to_keypair, target: key}]
                """
                    .formatted(folder)))
        .succeeded();

    assertThat(property("it", "password")).isEqualTo("Adm1n-pa55");
    assertNowhereInClear("Adm1n-pa55");
    uninstallLeaves("");
  }
}
