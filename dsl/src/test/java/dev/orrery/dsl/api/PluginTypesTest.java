package dev.orrery.dsl.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.Plan;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PluginTypesTest {
  private static final String OPENSTACK = "plugin:cloudify-openstack-plugin?version=";

  @TempDir Path folder;

  private Compilation<Plan> compile(String base, String plugin, String template) {
    return new BlueprintCompiler()
        .compile(
            TestBlueprints.write(
                folder.resolve("blueprint.yaml"),
                """
                tosca_definitions_version: cloudify_dsl_1_0
                imports: ['https://cloudify.co/spec/cloudify/%s/types.yaml', '%s']
                node_templates:
                  it: %s
                """
                    .formatted(base, plugin, template)));
  }

  private Node node(String plugin, String template) {
    return compile("4.5", plugin, template).orElseThrow().nodes().get("it");
  }

  @ParameterizedTest
  @CsvSource({
    "3.1, openstack, 1.1, openstack",
    "3.2, openstack, 1.2, openstack",
    "3.2.1, openstack, 1.2.1, openstack",
    "3.3, openstack, 1.3, openstack",
    "3.4, openstack, 1.5, openstack",
    "4.0, openstack, 2.0.1, openstack",
    "4.2, openstack, 2.6.0, openstack",
    "4.3, openstack, 2.7.2.1, openstack",
    "4.4, openstack, 2.9.8, openstack",
    "7.0, openstack, 2.14.26, openstack",
    "4.5, openstack, 3.0.0, openstack",
    "4.5.5, openstack, 3.2.5, openstack",
    "7.0, openstack, 3.3.9, openstack",
    "3.1, fabric, 1.1, fabric",
    "3.3, diamond, 1.3.1, diamond",
    "3.4, proxy, 1.0, proxy",
    "4.0, utilities, 1.4.2, cfy_util",
    "4.5, utilities, 2.0.5, cfy_util",
    "7.0, utilities, 1.25.4, cfy_util"
  })
  void releasesCompileWithNothingToSay(String base, String name, String release, String plugin) {
    Compilation<Plan> compiled =
        compile(
            base,
            "plugin:cloudify-" + name + "-plugin?version=" + release,
            "{type: cloudify.nodes.Root}");

    assertThat(compiled.diagnostics().render()).isEmpty();
    assertThat(compiled.orElseThrow().plugins()).containsKey(plugin);
  }

  @Test
  void openStackReleasesKeepTheirOwnPropertiesAndDefaults() {
    String network = "{type: cloudify.openstack.nodes.Network}";

    assertThat(Expression.asWritten(node(OPENSTACK + "1.2", network).properties()))
        .isEqualTo(
            TestBlueprints.value(
                "{network: {}, use_external_resource: false, resource_id: '', openstack_config: {}}"));
    assertThat(node(OPENSTACK + "2.0.1", network).properties()).containsKey("create_if_missing");
    assertThat(node(OPENSTACK + "2.14.7", network).properties().get("openstack_config").asWritten())
        .isEqualTo(
            TestBlueprints.value(
                "{insecure: false, custom_configuration: {}, logging: {use_cfy_logger: true, groups: {}}}"));
  }

  @Test
  void aTypeIsUnknownBeforeTheReleaseThatAddedIt() {
    String image = "{type: cloudify.openstack.nodes.Image}";

    assertThat(TestBlueprints.names(compile("4.5", OPENSTACK + "1.4", image))).hasSize(1);
    assertThat(TestBlueprints.names(compile("4.5", OPENSTACK + "1.5", image))).isEmpty();
  }

  @Test
  void theImportDecidesWhichDeploymentProxyIsMeant() {
    assertThat(
            node("plugin:cloudify-proxy-plugin", "{type: cloudify.nodes.DeploymentProxy}")
                .properties())
        .containsOnlyKeys("inherit_inputs", "inherit_outputs", "timeout", "on_change");
    assertThat(
            node(
                    "plugin:cloudify-utilities-plugin",
                    "{type: cloudify.nodes.DeploymentProxy, properties: {resource_config:"
                        + " {blueprint: {id: shop}, deployment: {id: shop}}}}")
                .properties())
        .containsOnlyKeys("resource_config", "client", "plugins", "secrets", "on_change");
  }

  @ParameterizedTest
  @CsvSource({
    "utilities, cloudify.keys.nodes.RSAKey, only the proxies are built in",
    "utilities, configuration_loader, only the proxies are built in"
  })
  void aTypeThatIsLeftOutIsSaidToBe(String plugin, String type, String reason) {
    Compilation<Plan> compiled =
        compile("4.5", "plugin:cloudify-" + plugin + "-plugin", "{type: " + type + "}");

    assertThat(TestBlueprints.messages(compiled)).singleElement().asString().contains(type, reason);
  }

  @Test
  void theScriptPluginMayStandBesideTheBaseTypes() {
    Compilation<Plan> compiled =
        compile("4.5", "plugin:cloudify-script-plugin", "{type: cloudify.nodes.Root}");

    assertThat(compiled.diagnostics().render()).isEmpty();
  }

  @Test
  void theScriptPluginServesABlueprintWithoutBaseTypes() {
    TestBlueprints.write(folder.resolve("start.sh"), "true");
    Path blueprint =
        TestBlueprints.write(
            folder.resolve("blueprint.yaml"),
            """
            tosca_definitions_version: cloudify_dsl_1_3
            imports: [plugin:cloudify-script-plugin]
            node_types: {Job: {interfaces: {life: {start: start.sh}}}}
            node_templates: {job: {type: Job}}
            """);

    assertThat(new BlueprintCompiler().compile(blueprint).orElseThrow().plugins())
        .containsOnlyKeys("script");
  }

  @ParameterizedTest
  @CsvSource({
    "'', true, true",
    "?version=>=2.7.4, true, true",
    "?version=<3, true, false",
    "?version=3.2.2, false, true"
  })
  void anImportOfOpenStackHasEachGenerationThatItsRangeAllows(
      String range, boolean second, boolean third) {
    String plugin = "plugin:cloudify-openstack-plugin" + range;

    assertThat(
            TestBlueprints.names(compile("4.5", plugin, "{type: cloudify.openstack.nodes.Port}"))
                .isEmpty())
        .isEqualTo(second);
    assertThat(
            TestBlueprints.names(compile("4.5", plugin, "{type: cloudify.nodes.openstack.Port}"))
                .isEmpty())
        .isEqualTo(third);
  }
}
