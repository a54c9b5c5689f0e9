package dev.orrery.app.plugins.python;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.CommandResult;
import dev.orrery.app.fixture.RequiredTools;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a plugin learns from {@code ctx} about its own settings, and about its deployment. */
class PluginContextTest {
  private static final String PLUGIN =
      """
      plugins:
        own:
          executor: central_deployment_agent
          source: own
          properties:
            region: {type: string}
            api_token: {type: string}
            login: {type: string}
            unset: {type: string}
      resource_tags: {deployment: {get_sys: [deployment, id]}}
      """;
  private static final String BLUEPRINT =
      """
      tosca_definitions_version: cloudify_dsl_1_5
      imports:
        - cloudify/types/types.yaml
        - plugin.yaml:
            region: {get_input: region}
            api_token: written-in-the-blueprint
            login: {get_secret: login}
      inputs: {region: {default: north}}
      node_templates:
        host:
          type: cloudify.nodes.Compute
          properties: {ip: 127.0.0.7, agent_config: {install_method: none}}
        app:
          type: cloudify.nodes.Root
          instances: {deploy: 2}
          relationships: [{type: cloudify.relationships.contained_in, target: host}]
          interfaces: {own: {go: own.tasks.go}}
      """;

  @TempDir Path folder;
  private CliFixture cli;
  private Path blueprint;

  @BeforeEach
  void setUp() throws Exception {
    RequiredTools.assumeInstalled("python3");
    cli = new CliFixture(folder);
    cli.configure("");
    cli.write("site/plugin.yaml", PLUGIN);
    blueprint = cli.write("site/blueprint.yaml", BLUEPRINT);
  }

  private CommandResult run(String code) throws Exception {
    cli.write("site/plugins/own/tasks.py", code);
    cli.run("secrets", "create", "login", "--secret-string", "kept-as-a-secret").succeeded();
    cli.run("install", blueprint, "-d", "shop").succeeded();
    return cli.run(
            "executions", "start", "execute_operation", "-d", "shop", "-p", "operation=own.go")
        .succeeded();
  }

  @Test
  void propertiesOfTheImportArriveEvaluatedAndCredentialsStayHidden() throws Exception {
    CommandResult result =
        run(
            """
            def go(ctx, **_):
                got = {name: each.get('value') for name, each in ctx.plugin.properties.items()}
                assert got == {'region': 'north', 'api_token': 'written-in-the-blueprint',
                               'login': 'kept-as-a-secret', 'unset': None}
                ctx.logger.info('a string: %s', ' '.join(map(str, got.values())))
            """);

    assertThat(result.out() + result.err())
        .contains("a string: north")
        .doesNotContain("written-in-the-blueprint", "kept-as-a-secret");
    assertThat(cli.query("events", "list", "-d", "shop").toString())
        .contains("a string: north")
        .doesNotContain("written-in-the-blueprint", "kept-as-a-secret");
    assertThat(cli.query("plan", blueprint).toString()).doesNotContain("written-in");
  }

  @Test
  void aMistakeInAPropertysFunctionIsFoundWhereItIsWritten() throws Exception {
    CliFixture.edit(blueprint, "get_input: region", "get_input: regoin");

    assertThat(cli.run("validate", blueprint).exited(1).err())
        .contains("blueprint.yaml:5:", "no input is named 'regoin'");
  }

  @Test
  void aPluginSeesItsDeploymentAndItsFolders() throws Exception {
    cli.write("site/files/sub/a.txt", "a");
    assertThat(cli.write("site/files/run", "#!/bin/sh").toFile().setExecutable(true)).isTrue();

    run(
        """
        import os, subprocess
        from cloudify import manager
        from script_runner import tasks

        def go(ctx, **_):
            copy = ctx.download_directory('files')
            assert sorted(os.listdir(copy)) == ['run', 'sub']
            assert open(copy + '/sub/a.txt').read() == 'a' and os.access(copy + '/run', os.X_OK)
            assert os.listdir(ctx.download_directory('files/sub')) == ['sub']
            ctx.instance.runtime_properties['copy'] = copy
            assert (ctx.deployment.display_name, ctx.deployment.tenant_name) == ('shop', ctx.tenant_name)
            assert ctx.deployment.creator == manager.get_rest_client().deployments.get('shop').created_by
            assert ctx._context['deployment_id'] == 'shop' and ctx.agent.init_script() is None
            assert ctx.deployment.resource_tags == {'deployment': 'shop'}
            assert ctx.workflow_parameters['operation'] == 'own.go'
            assert (ctx.task_name, ctx.task_target) == ('tasks.go', 'cloudify.management')
            assert (ctx.resume, ctx.operation.relationship) == (False, None)
            assert ctx.node.number_of_instances == 2 and len(ctx.get_managers()) == 1
            assert manager.get_node_instance_ip(ctx.instance.id) == '127.0.0.7'
            assert manager.get_node_instance(ctx.instance.id).state == 'started'
            assert manager.get_bootstrap_context() == ctx.bootstrap_context

            properties = ctx.instance.runtime_properties
            properties['asked'] = 'ping'
            proxy = tasks.start_ctx_proxy(ctx, {})
            env = tasks._get_process_environment({'env': {'PATH': '/usr/bin:/bin'}}, proxy)
            echo = 'ctx instance runtime_properties told "$(ctx instance runtime_properties asked)"'
            subprocess.run(echo, shell=True, env=env, check=True)
            proxy.close()
            properties['heard'] = properties['told']
        """);

    JsonNode properties = cli.propertiesOf("shop", "app");
    assertThat(properties.get("heard").asText()).isEqualTo("ping");
    assertThat(Path.of(properties.get("copy").asText())).doesNotExist();
  }

  @Test
  void aPluginReadsAndWritesInstancesThroughTheManagerModule() throws Exception {
    run(
        """
        from cloudify import manager
        from cloudify_rest_client.exceptions import CloudifyClientError

        def go(ctx, **_):
            host = ctx.instance.relationships[0].target.instance
            assert ctx.capabilities.get_all() == {host.id: {}} and 'ip' not in ctx.capabilities
            own = manager.get_node_instance(ctx.instance.id)
            assert (own.node_id, own.host_id, own.dirty) == ('app', host.id, False)
            own['colour'] = 'red'
            assert own.dirty
            manager.update_node_instance(own)
            own['colour'] = 'stale'
            try:
                manager.update_node_instance(own)
            except CloudifyClientError as error:
                ctx.instance.runtime_properties['refused'] = error.status_code
        """);

    assertThat(cli.propertiesOf("shop", "app")).hasToString("{\"colour\":\"red\",\"refused\":409}");
  }

  @Test
  void aRelationshipsOperationKnowsItsSideAndTheHostsNewAddress() throws Exception {
    CliFixture.edit(
        blueprint,
        "target: host}",
        "target: host, source_interfaces: "
            + "{cloudify.interfaces.relationship_lifecycle: {establish: own.tasks.link}}}");
    CliFixture.edit(
        blueprint,
        "type: cloudify.nodes.Compute",
        "type: cloudify.nodes.Compute\n"
            + "    interfaces: {cloudify.interfaces.lifecycle: {create: own.tasks.boot}}");

    run(
        """
        from cloudify import manager

        def boot(ctx, **_):
            ctx.instance.runtime_properties['ip'] = '127.0.0.8'

        def link(ctx, **_):
            own = ctx.source.instance
            own.runtime_properties['seen'] = [
                ctx.operation.relationship, ctx.capabilities['ip'], manager.get_node_instance_ip(own.id)]

        def go(**_):
            pass
        """);

    assertThat(cli.propertiesOf("shop", "app"))
        .hasToString("{\"seen\":[\"source\",\"127.0.0.8\",\"127.0.0.8\"]}");
  }

  @Test
  void aPluginRecognisesCtxWithALibraryThatItDoesNotRequire() throws Exception {
    run(
        """
        from proxy_tools import Proxy
        from cloudify import context, ctx as imported

        def go(**_):
            found = [isinstance(imported, kind) for kind in (Proxy, context.CloudifyContext, dict)]
            imported.instance.runtime_properties['found'] = found
        """);

    assertThat(cli.propertiesOf("shop", "app")).hasToString("{\"found\":[true,true,false]}");
  }
}
