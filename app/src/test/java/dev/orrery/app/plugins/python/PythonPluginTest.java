package dev.orrery.app.plugins.python;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.app.fixture.AlsoThroughServer;
import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.CommandResult;
import dev.orrery.app.fixture.ExternalData;
import dev.orrery.app.fixture.RequiredTools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@AlsoThroughServer
class PythonPluginTest {
  private static final String DEFINITION =
      """
      plugins:
        shop: {executor: central_deployment_agent, package_name: Shop_Plugin}
      node_types:
        shop.Till:
          derived_from: cloudify.nodes.Root
          interfaces:
            cloudify.interfaces.lifecycle: {create: shop.shop.tasks.create, start: shop.shop.tasks.create}
      """;

  @TempDir Path folder;
  private CliFixture cli;

  @BeforeEach
  void setUp() throws Exception {
    RequiredTools.assumeInstalled("python3");
    cli = new CliFixture(folder);
    cli.configure("");
  }

  /** A plugin whose operation stores its version. */
  private Path plugin(String version) throws IOException {
    String root = "shop-" + version + "/";
    cli.write(
        root + "plugin.yaml",
        DEFINITION.replace("Shop_Plugin", "Shop_Plugin, package_version: '" + version + "'"));
    cli.write(root + "shop/__init__.py", "");
    cli.write(
        root + "shop/tasks.py",
        "def create(ctx, **_):\n  ctx.instance.runtime_properties['v'] = ['%s', ctx.plugin.package_version]\n"
            .formatted(version));
    return folder.resolve(root);
  }

  private Path importing(String query) throws IOException {
    return cli.write(
        "site/blueprint.yaml",
        "tosca_definitions_version: cloudify_dsl_1_5\nimports: [cloudify/types/types.yaml, 'plugin:shop-plugin%s']\nnode_templates: {app: {type: shop.Till}}\n"
            .formatted(query));
  }

  /** A blueprint with its own plugin, whose module is {@code tasks}. */
  private Path bundling(String code, String rest) throws IOException {
    cli.write("site/plugins/own/tasks.py", code);
    return cli.write(
        "site/blueprint.yaml",
        """
        tosca_definitions_version: cloudify_dsl_1_5
        imports: [cloudify/types/types.yaml]
        plugins: {own: {executor: central_deployment_agent, source: own}}
        node_templates:
          db: {type: cloudify.nodes.WebServer}
          app:
            type: cloudify.nodes.Root
            relationships: [{type: cloudify.relationships.connected_to, target: db}]
            interfaces:
              cloudify.interfaces.lifecycle:
                create: {implementation: own.tasks.go, inputs: {n: 2}}
                start: {implementation: own.tasks.go, inputs: {n: 3}}
        """
            + rest);
  }

  private String versionIn(String deployment) {
    return cli.propertiesOf(deployment, "app").get("v").toString();
  }

  @Test
  void versionsStandSideBySideAndADeploymentKeepsItsOwn() throws Exception {
    cli.run("plugins", "install", plugin("1.9")).succeeded();
    cli.run("install", importing(""), "-d", "old").succeeded();
    cli.run("plugins", "install", plugin("1.10")).succeeded();
    cli.run("install", importing(""), "-d", "new").succeeded();
    cli.run("uninstall", "old").succeeded();
    cli.run("install", importing(""), "-d", "old").succeeded();

    assertThat(versionIn("old")).isEqualTo("[\"1.9\",\"1.9\"]");
    assertThat(versionIn("new")).isEqualTo("[\"1.10\",\"1.10\"]");
    assertThat(cli.query("plugins", "list").findValuesAsText("package_version"))
        .containsExactly("1.9", "1.10");
    assertThat(cli.run("plugins", "delete", "shop-plugin", "1.9").exited(1).err())
        .contains("used by these deployments: old");
    assertThat(cli.run("validate", importing("?version=>=2")).exited(1).err())
        .contains("the installed versions are", "1.10");

    cli.run("deployments", "update", "old", importing("?version=>1.9,<2")).succeeded();
    cli.run("executions", "start", "restart", "-d", "old").succeeded();
    assertThat(versionIn("old")).contains("1.10");
    cli.run("simulate", importing("")).succeeded();
  }

  @Test
  void aMissingPluginStopsTheInstallBeforeItsFirstOperation() throws Exception {
    cli.write("site/types.yaml", DEFINITION);
    cli.write("site/first.sh", "echo ran >>'%s/trace'".formatted(folder));
    Path blueprint = importing("");
    CliFixture.edit(blueprint, "'plugin:shop-plugin'", "types.yaml");
    CliFixture.edit(
        blueprint,
        "type: shop.Till",
        "type: shop.Till, interfaces: {cloudify.interfaces.lifecycle: {precreate: first.sh}}");

    assertThat(cli.run("install", blueprint).exited(1).err())
        .contains(
            "its plugin 'shop' is not installed (the package Shop_Plugin)", "plugins install");
    assertThat(cli.trace()).isEmpty();

    cli.run("plugins", "install", plugin("1.0")).succeeded();
    cli.run("install", blueprint).succeeded();
    assertThat(versionIn("site")).contains("1.0");
  }

  @Test
  void archivesAndWheelsInstallAndOneVersionHasOneContent() throws Exception {
    Path source = plugin("2.0");
    ExternalData.run(
        "tar",
        "-czf",
        folder + "/shop.tgz",
        "-C",
        folder.toString(),
        source.getFileName().toString());
    cli.run("plugins", "install", folder.resolve("shop.tgz")).succeeded();
    cli.run("plugins", "install", source).succeeded();
    cli.write("shop-2.0/more.py", "");
    assertThat(cli.run("plugins", "install", source).exited(1).err())
        .contains("is installed with other files");

    Path wheel =
        new TestWheel("shop_plugin", "3.0")
            .with("shop/tasks.py", Files.readString(plugin("3.0").resolve("shop/tasks.py")))
            .writeTo(folder);
    cli.run("plugins", "install", wheel, "-y", cli.write("shop.yaml", DEFINITION)).succeeded();
    cli.run("install", importing("")).succeeded();

    assertThat(versionIn("site")).contains("3.0");
    cli.run("plugins", "delete", "shop-plugin", "2.0").succeeded();
    assertThat(cli.run("plugins", "install", cli.write("notes.txt", "hello")).exited(1).err())
        .contains("notes.txt");
    assertThat(cli.run("plugins", "install", folder.resolve("site")).exited(1).err())
        .contains("no Python plugin");
  }

  @Test
  void aPluginHasCloudifysApiAndSharesNoState() throws Exception {
    cli.run("secrets", "create", "pin", "-s", "one-two-three").succeeded();
    Path blueprint =
        bundling(
            """
            import threading
            from cloudify import ctx
            from cloudify.decorators import operation
            from cloudify.manager import get_rest_client
            from cloudify.state import current_ctx
            from cloudify_rest_client.exceptions import CloudifyClientError

            calls = []

            @operation(resumable=True)
            def go(n):
                calls.append(n)
                client = get_rest_client()
                ctx.logger.info('the pin is %s', client.secrets.get('pin').value)
                client.secrets.create('made', 'by %d' % n, update_if_exists=True)
                try:
                    client.deployments.get('absent')
                except CloudifyClientError as error:
                    status = error.status_code
                db = client.node_instances.list(deployment_id=ctx.deployment.id, node_id='db')[0]
                def work(given):
                    with current_ctx.push(given):
                        ctx.instance.runtime_properties['port'] = ctx.instance.relationships[0].target.node.properties['port']
                thread = threading.Thread(target=work, args=[current_ctx.get_ctx()])
                thread.start()
                thread.join()
                ctx.instance.update(on_conflict=lambda ours, latest: dict(latest, count=latest.get('count', 0) + 1))
                ctx.instance.runtime_properties['seen'] = [
                    calls, status, client.node_instances.get(db.id).state, client.deployments.list()[0].blueprint_id,
                    client.deployments.outputs.get('site').outputs, ctx.plugin.name, ctx.bootstrap_context.resources_prefix]
            """,
            "outputs: {word: {value: hi}}");

    cli.run("install", blueprint, "--task-retries", 0).succeeded();

    assertThat(cli.propertiesOf("site", "app"))
        .hasToString(
            "{\"port\":80,\"count\":2,\"seen\":[[3],404,\"started\",\"site\",{\"word\":\"hi\"},\"own\",\"\"]}");
    assertThat(cli.query("secrets", "get", "made").get("value").asText()).isEqualTo("by 3");
    assertThat(cli.run("events", "list", "-d", "site").out())
        .contains("the pin is ********")
        .doesNotContain("one-two-three");
  }

  @ParameterizedTest
  @Tag("own-folder")
  @CsvSource(
      delimiter = '|',
      value = {
        "def go(**_): print 'old' | tasks.py is Python 2",
        "import urllib2 | tasks.py is Python 2",
        "go = lambda ctx, n: ctx.rest_token | Orrery's ctx lacks 'rest_token'",
        "from cloudify.manager import get_resource_from_manager | get_resource_from_manager",
        "from cloudify.mocks import MockCloudifyContext | cloudify.mocks",
        "import cloudify.manager as m; go = lambda n: m.get_rest_client().tenants | REST client lacks 'tenants'",
        "other = 1 | tasks has no function 'go'"
      })
  void whatCannotWorkFailsByNameWithNoRetry(String code, String message) throws Exception {
    CommandResult outcome =
        cli.run("install", bundling(code, ""), "--task-retries", -1, "--task-retry-interval", 0);

    assertThat(outcome.exited(1).err()).contains(message);
  }

  @Test
  void aPluginsWorkflowRunsItsOperationsAndReadsTheirResults() throws Exception {
    Path blueprint =
        bundling(
            """
            from cloudify.decorators import workflow

            def go(n, **_):
                return {'twice': n * 2}

            @workflow
            def survey(ctx, node, **_):
                import os
                assert not os.path.abspath(ctx.download_resource('blueprint.yaml')).startswith(os.getcwd())
                for instance in ctx.get_node(node).instances:
                    ctx.logger.info('got %s', instance.execute_operation('start').get())
            """,
            "workflows: {survey: {mapping: own.tasks.survey, parameters: {node: {default: app}}}}");
    cli.run("install", blueprint).succeeded();

    cli.run("executions", "start", "survey", "-d", "site").succeeded();

    assertThat(cli.run("events", "list", "-d", "site").out()).contains("got {'twice': 6}");
  }

  @Test
  void theExampleInstallsAndRunsItsWorkflow() throws Exception {
    Path file = folder.resolve("hosts.json");
    Path example = CliFixture.PROJECT.resolve("examples/python-plugin");
    cli.run("plugins", "install", example.resolve("plugin")).succeeded();

    assertThat(cli.run("install", example, "-i", "pool=" + file).succeeded().out())
        .contains("10.0.0.");
    assertThat(cli.run("executions", "start", "report", "-d", "python-plugin").succeeded().err())
        .contains("2 addresses are leased");
    cli.run("uninstall", "python-plugin").succeeded();

    assertThat(file).hasContent("{}");
  }
}
