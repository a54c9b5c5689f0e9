package dev.orrery.app.plugins.openstack;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.CommandResult;
import dev.orrery.app.fixture.ExternalData;
import dev.orrery.app.fixture.SshServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

/** Whole blueprints on a real OpenStack. */
class OpenStackTest extends WithCloud {
  /**
   * The tasks of Cloudify's own that the manager blueprint names. Each leaves a line on the host.
   */
  private static final String STAND_IN =
      """
      from fabric.api import run

      def note(word):
          run('echo %%s "$ON_HOST" >>"%s/trace"' %% word)

      def configure(openstack_config):
          note('configure')

      def bootstrap_docker(cloudify_packages, agent_local_key_path, provider_context):
          note('bootstrap-' + open(agent_local_key_path).read().split()[0].strip('-'))

      def stop_manager_container():
          note('stop')

      def stop_docker_service():
          note('delete')
      """;

  @Test
  void theManagerBlueprintInstallsUnedited() throws Exception {
    Path blueprint =
        ExternalData.blueprint("field/gist/openstack-manager-repaired", folder.resolve("site"));
    cli.write("site/scripts/configure.py", STAND_IN.formatted(folder));
    cli.write("site/cloudify_cli/bootstrap/tasks.py", STAND_IN.formatted(folder));
    Path keys = folder.resolve("keys");
    Path inputs =
        cli.write(
            "inputs.yaml",
            """
            keystone_url: %s/v2.0
            keystone_username: %2$s
            keystone_tenant_name: %2$s
            keystone_password: '%3$s'
            region: RegionOne
            image_id: 11111111-1111-4111-8111-111111111111
            flavor_id: '1'
            external_network_name: public
            manager_server_user: %4$s
            manager_public_key_name: manager-kp
            agent_public_key_name: agent-kp
            manager_private_key_path: %5$s/manager.pem
            agent_private_key_path: %5$s/agent.pem
            """
                .formatted(
                    account.get("auth_url"), tenant.name, cloud.password, SshServer.USER, keys));
    int port = SshServer.freePort();
    Future<CommandResult> installing = startInstall(port, blueprint, inputs);

    try (SshServer host = hostAtTheFloatingAddress(port, "manager-kp", installing)) {
      installing.get().succeeded();

      assertThat(cli.query("deployments", "outputs", "stack").toString())
          .contains("manager_ip", tenant.only("floatingips").get("floating_ip_address").asText());
      assertThat(host.count("Accepted publickey")).isPositive();
      assertThat(tenant.inventory())
          .isEqualTo(
              "1 networks, 1 subnets, 1 routers, 2 ports, 2 security_groups, 1 floatingips, 2 keypairs, 1 servers");
      JsonNode nic =
          tenant
              .get(TestCloud.Api.NEUTRON, "/ports/" + property("manager_port", "external_id"))
              .get("port");
      assertThat(tenant.only("floatingips").get("port_id")).isEqualTo(nic.get("id"));
      assertThat(nic.get("device_id")).isEqualTo(tenant.only("servers").get("id"));
      assertThat(nic.get("security_groups"))
          .extracting(JsonNode::asText)
          .containsExactly(property("management_security_group", "external_id"));
      assertThat(property("manager_server", "ip"))
          .isEqualTo(nic.at("/fixed_ips/0/ip_address").asText());
      assertThat(
              PosixFilePermissions.toString(
                  Files.getPosixFilePermissions(keys.resolve("manager.pem"))))
          .isEqualTo("rw-------");
      assertThat(
              ExternalData.run("ssh-keygen", "-y", "-f", keys.resolve("agent.pem").toString())
                  .strip())
          .isEqualTo(property("agent_keypair", "public_key"));
      assertNowhereInClear(cloud.password);
      assertNowhereInClear(Files.readAllLines(keys.resolve("manager.pem")).get(20));

      // As on another node of a cluster.
      Files.delete(keys.resolve("manager.pem"));
      uninstallLeaves("");
    }
    assertThat(cli.trace())
        .containsExactly("configure yes", "bootstrap-BEGIN yes", "stop yes", "delete yes");
    assertThat(keys).isEmptyDirectory();
  }

  @Test
  void ariasSampleInstallsWithItsTypesUnedited() throws Exception {
    Path site = Files.createDirectory(folder.resolve("site"));
    for (String file : List.of("service.yaml", "plugin.yaml")) {
      Files.copy(
          ExternalData.folder().resolve("samples/aria-openstack").resolve(file),
          site.resolve(file));
    }
    for (String step : List.of("configure", "start", "stop")) {
      cli.write(
          "site/scripts/" + step + ".sh",
          "echo \"%s $ON_HOST $(ctx node properties port)\" >>'%s/trace'\n"
              .formatted(step, folder));
    }
    account.put("tenant_name", account.remove("project_name"));
    Map<String, Object> inputs =
        Map.of(
            "openstack_config",
            account,
            "external_network_name",
            "public",
            "webserver_port",
            9090,
            "private_key_path",
            folder + "/keys/hello.pem",
            "ssh_username",
            SshServer.USER,
            "image",
            "tiny",
            "flavor",
            "m1.tiny");
    int port = SshServer.freePort();
    Future<CommandResult> installing =
        startInstall(
            port,
            site.resolve("service.yaml"),
            cli.write("inputs.json", TestCloud.JSON.writeValueAsString(inputs)));

    try (SshServer host = hostAtTheFloatingAddress(port, "aria_helloworld_kp", installing)) {
      installing.get().succeeded();

      assertThat(tenant.inventory())
          .isEqualTo(
              "1 networks, 1 subnets, 1 routers, 2 ports, 1 security_groups, 1 floatingips, 1 keypairs, 1 servers");
      assertThat(
              tenant
                  .only("security_groups")
                  .get("security_group_rules")
                  .findValuesAsText("port_range_min"))
          .contains("22", "9090");
      assertThat(tenant.only("floatingips").get("port_id").asText())
          .isEqualTo(property("port", "external_id"));
      assertThat(host.count("Accepted publickey")).isPositive();
      assertNowhereInClear(cloud.password);
      uninstallLeaves("");
    }
    assertThat(cli.trace())
        .containsExactly("configure yes 9090", "start yes 9090", "stop yes 9090");
  }

  private Future<CommandResult> startInstall(int sshPort, Path blueprint, Path inputs)
      throws IOException {
    cli.configure("orrery.ssh.hosts = [{ match = \"127.24.*\", port = %d }]".formatted(sshPort));
    return CompletableFuture.supplyAsync(
        () -> cli.run("install", blueprint, "-d", "stack", "-i", inputs));
  }

  /** No server of the cloud boots, so this stands in for one once its address and key exist. */
  private SshServer hostAtTheFloatingAddress(
      int port, String keyPair, Future<CommandResult> installing) throws Exception {
    while (tenant.all("floatingips").isEmpty()
        || !tenant.all("keypairs").toString().contains(keyPair)) {
      assertThat(installing.isDone() ? installing.get().err() : "")
          .as("what ended the install")
          .isEmpty();
      Thread.sleep(500);
    }
    SshServer host =
        SshServer.at(tenant.only("floatingips").get("floating_ip_address").asText(), port, folder);
    host.authorize(
        tenant
            .get(TestCloud.Api.NOVA, "/os-keypairs/" + keyPair)
            .at("/keypair/public_key")
            .asText());
    return host.start();
  }

  @Test
  void theExampleScalesAndHeals() throws Exception {
    exportAccount();
    Path key = folder.resolve("key");
    runApart(
            "install",
            CliFixture.PROJECT.resolve("examples/openstack/blueprint.yaml"),
            "-d",
            "stack",
            "-i",
            "image=tiny",
            "-i",
            "flavor=m1.tiny",
            "-i",
            "key_file=" + key)
        .succeeded();
    String first = tenant.only("servers").get("id").asText();
    String keyText = Files.readString(key);
    tenant.send("DELETE", TestCloud.Api.NOVA, "/servers/" + first, null);
    tenant.send(
        "DELETE", TestCloud.Api.NOVA, "/os-keypairs/" + property("key", "external_id"), null);
    while (!tenant.all("servers").isEmpty()) {
      Thread.sleep(500);
    }

    runApart("executions", "start", "heal", "-d", "stack").succeeded();

    JsonNode healed = tenant.only("servers");
    String port = tenant.only("floatingips").get("port_id").asText();
    assertThat(healed.get("id").asText()).isNotEqualTo(first);
    assertThat(tenant.get(TestCloud.Api.NEUTRON, "/ports/" + port).at("/port/device_id"))
        .isEqualTo(healed.get("id"));
    assertThat(key).hasContent(keyText);

    runApart("executions", "start", "scale", "-d", "stack", "-p", "scalable_entity_name=web")
        .succeeded();
    assertThat(tenant.inventory()).contains("3 ports", "2 floatingips", "2 servers");
    assertThat(tenant.all("floatingips"))
        .extracting(each -> each.get("port_id").textValue())
        .doesNotContainNull()
        .doesNotHaveDuplicates();
    runApart(
            "executions",
            "start",
            "scale",
            "-d",
            "stack",
            "-p",
            "scalable_entity_name=web",
            "-p",
            "delta=-1")
        .succeeded();
    assertThat(tenant.inventory()).contains("2 ports", "1 floatingips", "1 servers");

    runApart("uninstall", "stack").succeeded();
    assertThat(tenant.inventory()).isEmpty();
  }

  @Test
  void theThirdGenerationsNamesRunOnTheSameCode() throws Exception {
    install(cli.blueprint("openstack-third")).succeeded();

    JsonNode server = tenant.only("servers");
    assertThat(tenant.inventory())
        .isEqualTo(
            "1 networks, 1 subnets, 1 routers, 3 ports, 1 security_groups, 2 floatingips, 1 keypairs, 1 volumes, 1 servers");
    assertThat(property("server", "id")).isEqualTo(server.get("id").asText());
    assertThat(property("server", "ip")).isEqualTo(property("address", "floating_ip_address"));
    assertThat(property("key", "type")).isEqualTo("key_pair");
    assertThat(property("key", "private_key")).startsWith("-----BEGIN");
    assertThat(server.get("description").asText()).isEqualTo("Of the third generation");
    assertThat(
            tenant.only("security_groups").get("security_group_rules").findValuesAsText("protocol"))
        .contains("tcp", "icmp");
    assertThat(tenant.all("floatingips"))
        .extracting(each -> each.get("port_id").textValue())
        .doesNotContainNull()
        .contains(property("late_port", "id"));
    assertThat(tenant.only("volumes").at("/attachments/0/server_id")).isEqualTo(server.get("id"));
    uninstallLeaves("");
  }

  @Test
  void externalResourcesAreUsedAndLeftAndWhatWasMissingIsRemoved() throws Exception {
    String network =
        tenant
            .post(TestCloud.Api.NEUTRON, "/networks", Map.of("network", Map.of("name", "theirs")))
            .at("/network/id")
            .asText();
    tenant.post(
        TestCloud.Api.NEUTRON,
        "/subnets",
        Map.of(
            "subnet",
            Map.of(
                "name", "theirs", "network_id", network, "cidr", "10.4.0.0/24", "ip_version", 4)));
    tenant.post(TestCloud.Api.NOVA, "/os-keypairs", Map.of("keypair", Map.of("name", "agents")));
    String group =
        tenant
            .post(
                TestCloud.Api.NEUTRON,
                "/security-groups",
                Map.of("security_group", Map.of("name", "agents")))
            .at("/security_group/id")
            .asText();
    String before = tenant.inventory();
    cli.configure(
        """
        orrery.provider-context {
          cloudify.resources_prefix = "acme-"
          resources { int_network.id = "%s", agents_keypair.id = agents, agents_security_group.id = "%s" }
        }
        """
            .formatted(network, group));

    install(
            blueprint(
                "2.0.1",
                """
                network: {type: ~Network, properties: {<<: *os, use_external_resource: true, resource_id: theirs}}
                subnet:
                  type: ~Subnet
                  properties: {<<: *os, use_external_resource: true, create_if_missing: true, resource_id: theirs}
                  relationships: [{type: cloudify.relationships.contained_in, target: network}]
                group:
                  type: ~SecurityGroup
                  properties: {<<: *os, use_external_resource: true, create_if_missing: true, resource_id: wanted}
                server:
                  type: ~Server
                  properties: {<<: *os, resource_id: vm, image: tiny, flavor: '1', install_agent: false}
                  relationships: [{type: ~server_connected_to_security_group, target: group}]
                """))
        .succeeded();

    JsonNode server = tenant.only("servers");
    assertThat(server.get("name").asText()).isEqualTo("acme-vm");
    assertThat(server.get("key_name").asText()).isEqualTo("agents");
    assertThat(server.get("security_groups").findValuesAsText("name"))
        .containsExactlyInAnyOrder("agents", "wanted");
    assertThat(server.at("/metadata/cloudify_management_network_id").asText()).isEqualTo(network);
    assertThat(property("server", "ip")).startsWith("10.4.0.");
    assertThat(property("group", "conditionally_created")).isEqualTo("true");
    assertThat(property("network", "external_id")).isEqualTo(network);

    tenant.post(
        TestCloud.Api.NOVA,
        "/servers/%s/action".formatted(server.get("id").asText()),
        Collections.singletonMap("os-stop", null));
    while (!tenant.only("servers").get("status").asText().equals("SHUTOFF")) {
      Thread.sleep(500);
    }
    execute("heal").succeeded();
    assertThat(tenant.only("servers").get("status").asText()).isEqualTo("ACTIVE");
    assertThat(tenant.only("servers").get("id"))
        .as("a stopped server is started, not replaced")
        .isEqualTo(server.get("id"));
    uninstallLeaves(before);
  }
}
