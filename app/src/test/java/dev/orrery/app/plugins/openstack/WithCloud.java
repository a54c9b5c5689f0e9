package dev.orrery.app.plugins.openstack;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.CommandResult;
import dev.orrery.app.fixture.OrreryProcess;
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

/** Tests that each have a {@link CliFixture} and an empty project of a real OpenStack. */
@Tag("external")
@Tag("cloud")
abstract class WithCloud {
  @TempDir Path folder;
  CliFixture cli;
  TestCloud cloud;
  CloudProject tenant;
  Map<String, String> account;

  @BeforeEach
  void sitDown() throws IOException, InterruptedException {
    cli = new CliFixture(folder);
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
    return cli.write(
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

  CommandResult install(Path blueprint) throws IOException {
    return cli.run("install", blueprint, "-d", "stack", withAccount());
  }

  void uninstallLeaves(String inventory) throws IOException, InterruptedException {
    cli.run("uninstall", "stack").succeeded();
    assertThat(tenant.inventory()).isEqualTo(inventory);
  }

  CommandResult execute(String workflow, String... parameters) {
    List<Object> words = new ArrayList<>(List.of("executions", "start", workflow, "-d", "stack"));
    Stream.of(parameters).forEach(each -> words.addAll(List.of("-p", each)));
    return cli.run(words.toArray());
  }

  String property(String node, String name) {
    return cli.propertiesOf("stack", node).path(name).asText();
  }

  /** Has the machine's variables give the account, in processes that the fixture starts. */
  void exportAccount() {
    account.forEach(
        (name, value) -> cli.environment.put("OS_" + name.toUpperCase(Locale.ROOT), value));
  }

  CommandResult runApart(Object... words) throws IOException, InterruptedException {
    try (OrreryProcess child = cli.start(words)) {
      return child.outcome();
    }
  }

  /** Checks that neither the store nor a report holds this text. */
  void assertNowhereInClear(String secret) throws IOException {
    try (Stream<Path> files = Files.walk(cli.data)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        assertThat(Files.readString(file, StandardCharsets.ISO_8859_1).contains(secret))
            .as("%s holds it", file)
            .isFalse();
      }
    }
    assertThat(cli.run("audit", "stack", "--json").succeeded().out()).doesNotContain(secret);
  }
}
