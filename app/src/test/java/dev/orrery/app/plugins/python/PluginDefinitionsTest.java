package dev.orrery.app.plugins.python;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.app.fixture.AlsoThroughServer;
import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.RequiredTools;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which of an installed plugin's files of types a blueprint gets. */
@AlsoThroughServer
class PluginDefinitionsTest {
  @TempDir Path folder;
  private CliFixture cli;

  @BeforeEach
  void setUp() throws Exception {
    cli = new CliFixture(folder);
  }

  /** Its type says which file it is from, and its workflow needs DSL 1.4. */
  private Path definition(String path) throws IOException {
    return cli.write(
        path,
        """
        plugins: {acme: {executor: central_deployment_agent, package_name: acme, package_version: '1.0'}}
        node_types: {acme.Box: {derived_from: cloudify.nodes.Root, properties: {from: {default: %s}}}}
        workflows: {shake: {mapping: acme.acme.shake, availability_rules: {available: true}}}
        """
            .formatted(Path.of(path).getFileName()));
  }

  private Path blueprint(String dslVersion) throws IOException {
    return cli.write(
        "site/blueprint.yaml",
        """
        tosca_definitions_version: cloudify_dsl_%s
        imports: [cloudify/types/types.yaml, 'plugin:acme']
        node_templates: {box: {type: acme.Box}}
        outputs: {from: {value: {get_property: [box, from]}}}
        """
            .formatted(dslVersion));
  }

  private String chosenFor(String dslVersion) throws IOException {
    String id = "in" + dslVersion;
    cli.run("install", blueprint(dslVersion), "-d", id).succeeded();
    return chosenBy(id);
  }

  private String chosenBy(String deployment) {
    return cli.run("deployments", "outputs", deployment).succeeded().out();
  }

  @Test
  void aBlueprintGetsTheNewestFileThatIsNotNewerThanItself() throws Exception {
    cli.write("acme/acme.py", "");
    definition("acme/plugin.yaml");
    definition("acme/plugin_1_4.yaml");
    definition("acme/v2_plugin.yaml");
    cli.run("plugins", "install", folder.resolve("acme")).succeeded();

    assertThat(chosenFor("1_3")).contains("plugin.yaml").doesNotContain("v2");
    assertThat(chosenFor("1_5")).contains("plugin_1_4.yaml");

    cli.run("deployments", "update", "in1_3", blueprint("1_4")).succeeded();
    assertThat(chosenBy("in1_3")).contains("plugin_1_4.yaml");
  }

  @Test
  void filesThatAreGivenReplaceAllOfThePluginsOwn() throws Exception {
    cli.write("acme/acme.py", "");
    definition("acme/plugin_1_5.yaml");
    Path acme = folder.resolve("acme");
    Path plain = definition("mine.yaml");

    assertThat(
            cli.run("plugins", "install", acme, "-y", plain, "-y", definition("yours.yaml")).err())
        .contains("mine.yaml", "yours.yaml", "would both be");
    cli.run("plugins", "install", acme, "-y", definition("mine_1_4.yaml"), "-y", plain).succeeded();

    assertThat(chosenFor("1_3")).contains("mine.yaml");
    assertThat(chosenFor("1_5")).contains("mine_1_4.yaml");
  }

  @Test
  void aReleaseHoldsItsPackageBesideItsFiles() throws Exception {
    new TestWheel("acme", "1.0").writeTo(folder.resolve("release"));
    definition("release/plugin.yaml");
    definition("release/plugin_1_5.yaml");
    definition("release/v2_plugin.yaml");
    cli.run("plugins", "install", folder.resolve("release")).succeeded();

    assertThat(chosenFor("1_5")).contains("plugin_1_5.yaml");

    new TestWheel("acme", "1.0").tagged("py2-none-any").writeTo(folder.resolve("release"));
    assertThat(cli.run("plugins", "install", folder.resolve("release")).err())
        .contains("several packages");
  }

  @Test
  @Tag("own-folder")
  void theUtilitiesProxyStaysOrrerysBesideTheInstalledPluginsOwnTasks() throws Exception {
    RequiredTools.assumeInstalled("python3");
    cli.configure("orrery.python.environments = \"%s/environments\"".formatted(folder));
    cli.write("utilities/cloudify_deployment_proxy/tasks.py", "raise ImportError('not to be run')");
    cli.write(
        "utilities/extra.py",
        """
        def mark(ctx, **_): ctx.instance.runtime_properties['by'] = 'python'
        def flow(ctx, **_): ctx.logger.info('flowed')
        """);
    cli.write(
        "utilities/plugin.yaml",
        """
        plugins:
          cfy_util: {executor: central_deployment_agent, package_name: cloudify-utilities-plugin, package_version: '2.0'}
        node_types:
          cloudify.nodes.DeploymentProxy:
            derived_from: cloudify.nodes.Root
            properties: {resource_config: {}}
            interfaces:
              cloudify.interfaces.lifecycle:
                create: cfy_util.extra.mark
                configure: cfy_util.cloudify_deployment_proxy.tasks.create_deployment
                start: cfy_util.cloudify_deployment_proxy.tasks.execute_start
        workflows: {flow: cfy_util.extra.flow}
        """);
    cli.run("plugins", "install", folder.resolve("utilities")).succeeded();
    String head = "tosca_definitions_version: cloudify_dsl_1_3\n";
    cli.run(
            "install",
            cli.write(
                "db/blueprint.yaml",
                head
                    + """
        imports: [cloudify/types/types.yaml]
        node_templates: {db: {type: cloudify.nodes.Root}}
        outputs: {port: {value: 5432}}
        """))
        .succeeded();
    cli.run(
            "install",
            cli.write(
                "site/blueprint.yaml",
                head
                    + """
        imports: [cloudify/types/types.yaml, 'plugin:cloudify-utilities-plugin']
        node_templates:
          db:
            type: cloudify.nodes.DeploymentProxy
            properties:
              on_change: flow
              resource_config: {deployment: {id: db, external_resource: true}}
        """))
        .succeeded();

    assertThat(cli.propertiesOf("site", "db").toString()).contains("python", "5432");
    var flow = cli.run("executions", "start", "flow", "-d", "site").succeeded();
    assertThat(flow.out() + flow.err()).contains("flowed");
  }

  @Test
  void aChangedHelmReleaseIsUpgradedAndNotDeleted() throws Exception {
    RequiredTools.assumeInstalled("python3");
    cli.configure("orrery.python.environments = \"%s/environments\"".formatted(folder));
    cli.write(
        "helm/charts.py",
        """
        def note(ctx, **_):
            ran = ctx.operation.name.split('.')[-1] + ' ' + ctx.node.properties['colour']
            with open(ctx.node.properties['log'], 'a') as log:
                print(ran, file=log)
        def check(**_):
            pass
        """);
    cli.write(
        "helm/plugin.yaml",
        """
        plugins:
          helm: {executor: central_deployment_agent, package_name: cloudify-helm-plugin, package_version: '0.4'}
        node_types:
          cloudify.nodes.helm.Release:
            derived_from: cloudify.nodes.Root
            properties: {colour: {}, log: {}}
            interfaces:
              cloudify.interfaces.lifecycle:
                {start: helm.charts.note, delete: helm.charts.note, check_drift: helm.charts.check}
        """);
    Path blueprint =
        cli.write(
            "site/blueprint.yaml",
            """
            tosca_definitions_version: cloudify_dsl_1_3
            imports: [cloudify/types/types.yaml, 'plugin:cloudify-helm-plugin']
            inputs: {colour: {default: red}, log: {}}
            node_templates:
              shop:
                type: cloudify.nodes.helm.Release
                properties: {colour: {get_input: colour}, log: {get_input: log}}
            """);
    Path log = folder.resolve("log");
    cli.run("plugins", "install", folder.resolve("helm")).succeeded();
    cli.run("install", blueprint, "-i", "log=" + log).succeeded();

    cli.run("deployments", "update", "site", "-i", "colour=blue").succeeded();

    assertThat(log).hasContent("start red\nupdate blue");
  }
}
