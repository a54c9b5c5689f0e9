package dev.orrery.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

/** Tests that each have a desk and an empty project of a real OpenStack. */
@Tag("external")
@Tag("cloud")
abstract class WithCloud {
  @TempDir Path folder;
  Desk desk;
  TestCloud cloud;
  Tenant tenant;
  Map<String, String> account;

  @BeforeEach
  void sitDown() throws IOException, InterruptedException {
    desk = new Desk(folder);
    cloud = TestCloud.get();
    become("member");
  }

  void become(String role) throws IOException, InterruptedException {
    tenant = cloud.newTenant(role);
    account = tenant.account(cloud.url(TestCloud.Api.KEYSTONE));
  }

  /** The option that gives the input {@code account}. */
  String withAccount() throws IOException {
    return "--inputs=" + TestCloud.JSON.writeValueAsString(Map.of("account", account));
  }

  /** A blueprint of these nodes, in which {@code ~X} is a type and {@code *os} the account. */
  Path blueprint(String version, String nodes) throws IOException {
    return desk.write(
        "stack/blueprint.yaml",
        """
        tosca_definitions_version: cloudify_dsl_1_3
        imports: [cloudify/types/types.yaml, 'plugin:cloudify-openstack-plugin?version=%s']
        inputs: {account: {}}
        dsl_definitions: {os: &os {openstack_config: {get_input: account}}}
        node_templates:
        """
                .formatted(version)
            + nodes
                .replaceAll("~([A-Z])", "cloudify.openstack.nodes.$1")
                .replaceAll("~([a-z])", "cloudify.openstack.$1")
                .indent(2));
  }

  Outcome install(Path blueprint) throws IOException {
    return desk.run("install", blueprint, "-d", "stack", withAccount());
  }

  void uninstallLeaves(String inventory) throws IOException, InterruptedException {
    desk.run("uninstall", "stack").succeeded();
    assertThat(tenant.inventory()).isEqualTo(inventory);
  }

  Outcome execute(String workflow, String... parameters) {
    List<Object> words = new ArrayList<>(List.of("executions", "start", workflow, "-d", "stack"));
    Stream.of(parameters).forEach(each -> words.addAll(List.of("-p", each)));
    return desk.run(words.toArray());
  }

  String property(String node, String name) {
    return desk.propertiesOf("stack", node).path(name).asText();
  }

  /** Has the machine's variables give the account, in processes that the desk starts. */
  void exportAccount() {
    account.forEach(
        (name, value) -> desk.environment.put("OS_" + name.toUpperCase(Locale.ROOT), value));
  }

  Outcome runApart(Object... words) throws IOException, InterruptedException {
    try (Child child = desk.start(words)) {
      return child.outcome();
    }
  }

  /** Checks that neither the store nor a report holds this text. */
  void assertNowhereInClear(String secret) throws IOException {
    try (Stream<Path> files = Files.walk(desk.data)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertThat(Files.readString(file, StandardCharsets.ISO_8859_1).contains(secret))
            .as("%s holds it", file)
            .isFalse();
      }
    }
    assertThat(desk.run("audit", "stack", "--json").succeeded().out()).doesNotContain(secret);
  }
}
