package dev.orrery.app.plugins.openstack;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What no retry can fix fails at once, with the cloud's words and the property to fix. */
class OpenStackMistakesTest extends WithCloud {
  private static final String NETWORK = "it: {type: ~Network, properties: *os}";

  private void assertRefused(String nodes, String... words)
      throws IOException, InterruptedException {
    String before = tenant.inventory();
    String said = install(blueprint("2.14.7", nodes)).exited(1).err();
    assertThat(said).contains(words).doesNotContain(account.get("password"), "retry");
    assertThat(tenant.inventory()).isEqualTo(before);
    cli.run("uninstall", "stack").succeeded();
    assertThat(tenant.inventory()).isEqualTo(before);
  }

  @Test
  void mistakesInTheBlueprint() throws Exception {
    for (int twin = 0; twin < 2; twin++) {
      tenant.post(TestCloud.Api.NEUTRON, "/networks", Map.of("network", Map.of("name", "twin")));
    }
    tenant.post(TestCloud.Api.NOVA, "/os-keypairs", Map.of("keypair", Map.of("name", "theirs")));
    Path key = cli.write("their key", "precious");
    String server = "it: {type: ~Server, properties: {<<: *os, install_agent: false, %s}}";

    assertRefused(
        server.formatted("image: tinny, flavor: m1.tiny"),
        "image: no image has the name or id 'tinny'",
        "No image found");
    assertRefused(
        server.formatted("image: tiny, server: {flavor_name: huge}"),
        "server.flavor_name",
        "Flavor huge could not be found");
    assertRefused(
        server.formatted("image: tiny, flavor: '1', management_network_name: twin"),
        "management_network_name: 2 networks are named 'twin'");
    assertRefused(
        "it: {type: ~Router, properties: {<<: *os, external_network: publik}}",
        "external_network",
        "Network publik could not be found");
    assertRefused(
        "it: {type: ~Network, properties: {<<: *os, network: {colour: red}}}",
        "Unrecognized attribute(s) 'colour'",
        "Check the property 'network'");
    assertRefused(
        "it: {type: ~SecurityGroup, properties: {<<: *os, rules: [{port: 22}, {port: 70000}]}}",
        "rules[1]",
        "70000");
    assertRefused(
        "it: {type: ~KeyPair, properties: {<<: *os, resource_id: theirs, private_key_path: %s/new}}"
            .formatted(folder),
        "'theirs' already");
    assertRefused(
        "it: {type: ~KeyPair, properties: {<<: *os, private_key_path: %s}}".formatted(key),
        "private_key_path",
        "exists already");
    assertThat(key).hasContent("precious");
  }

  @Test
  void mistakesInTheAccount() throws Exception {
    account.put("region", "Mars");
    assertRefused(NETWORK, "no public endpoint of Neutron in the region 'Mars'", "RegionOne");
    account.remove("region");
    account.put("password", "not-the-one");
    assertRefused(
        NETWORK,
        "Keystone answered 401",
        "requires authentication",
        "check auth_url, username, password");
  }

  @Test
  void anExhaustedQuota() throws Exception {
    CloudProject admin = cloud.admin();
    admin.send(
        "PUT",
        TestCloud.Api.NEUTRON,
        "/quotas/" + tenant.id,
        Map.of("quota", Map.of("network", 0)));
    admin.send(
        "PUT",
        TestCloud.Api.NOVA,
        "/os-quota-sets/" + tenant.id,
        Map.of("quota_set", Map.of("instances", 0)));
    admin.send(
        "PUT",
        TestCloud.Api.CINDER,
        "/os-quota-sets/" + tenant.id,
        Map.of("quota_set", Map.of("gigabytes", 1)));
    String volume = "it: {type: ~Volume, properties: {<<: *os, volume: {size: 2}}}";

    assertRefused(NETWORK, "Quota exceeded for resources: ['network']", "have the quota raised");
    assertRefused(volume, "exceeds allowed gigabytes quota", "have the quota raised");
    assertRefused(
        "it: {type: ~Server, properties: {<<: *os, install_agent: false, image: tiny, flavor: '1'}}",
        "Quota exceeded for instances");

    cli.run(
            "blueprints",
            "upload",
            blueprint("2.14.7", NETWORK + "\n" + volume.replace("it:", "disk:")),
            "-b",
            "both")
        .succeeded();
    cli.run("deployments", "delete", "stack").succeeded();
    cli.run("deployments", "create", "stack", "-b", "both", withAccount()).succeeded();
    assertThat(
            execute("execute_operation", "operation=cloudify.interfaces.validation.creation")
                .exited(1)
                .err())
        .contains(
            "quota 'network' has no room for 1 more",
            "quota 'gigabytes' has no room for 2 more: 0 of 1");
  }
}
