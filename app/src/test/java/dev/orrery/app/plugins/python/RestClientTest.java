package dev.orrery.app.plugins.python;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.CommandResult;
import dev.orrery.app.fixture.OrreryProcess;
import dev.orrery.app.fixture.RequiredTools;
import dev.orrery.app.server.ServerFixture;
import dev.orrery.rest.access.Role;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Python's REST client, against the real routes and with no server. */
class RestClientTest {
  private static final String HEAD =
      """
      from cloudify import ctx
      from cloudify.manager import get_rest_client
      from cloudify_rest_client.exceptions import *
      client = get_rest_client()
      def refused(call, *args, **kwargs):
          try:
              call(*args, **kwargs)
          except CloudifyClientError as error:
              return error
          raise AssertionError('it was not refused')
      """;

  @TempDir Path folder;
  private CliFixture cli;

  @BeforeEach
  void needsPython() throws Exception {
    RequiredTools.assumeInstalled("python3");
    cli = new CliFixture(folder);
    cli.configure("");
  }

  private Path blueprint(String create) throws IOException {
    Path site = Files.createDirectories(folder.resolve("site"));
    Files.writeString(site.resolve("create.py"), HEAD + create);
    Files.writeString(
        site.resolve("mark.py"),
        HEAD
            + """
        ctx.instance.runtime_properties['marks'] = ctx.instance.runtime_properties.get('marks', 0) + 1
        assert not ctx.node.properties['fails']
        """);
    return Files.writeString(
        site.resolve("blueprint.yaml"),
        """
        tosca_definitions_version: cloudify_dsl_1_5
        imports: [cloudify/types/types.yaml]
        inputs:
          password: {default: open-sesame}
          size: {default: 1}
          fails: {default: false}
        node_types:
          app:
            derived_from: cloudify.nodes.Root
            properties: {pin: {}, login: {}, size: {}, fails: {}}
        node_templates:
          db: {type: cloudify.nodes.Root}
          app:
            type: app
            properties:
              pin: {get_secret: pin}
              login: {get_input: password}
              size: {get_input: size}
              fails: {get_input: fails}
            interfaces:
              cloudify.interfaces.lifecycle: {create: create.py}
              admin: {mark: mark.py}
        """);
  }

  private CommandResult install(String create, Object... more) throws IOException {
    cli.run("secrets", "create", "pin", "-s", "one-two-three").succeeded();
    Stream<Object> words = Stream.of("install", blueprint(create), "--task-retries", 0);
    return cli.run(Stream.concat(words, Stream.of(more)).toArray());
  }

  @Test
  void aProgramThatAnOperationStartsHasTheClusterClient() throws Exception {
    install(
            """
        import subprocess, sys, cloudify
        program = '''
        import os, sys
        sys.path.append(os.path.dirname(sys.argv[1]))
        from cloudify.cluster import CloudifyClusterClient
        client = CloudifyClusterClient(host=os.environ['REST_HOST'], tenant='default_tenant',
            port=int(os.environ['REST_PORT']), cert=os.environ['LOCAL_REST_CERT_FILE'])
        client.manager.get_status()
        own = client.node_instances.get(sys.argv[2])
        both = {**own.runtime_properties, 'after': 2}
        client.node_instances.update(own.id, own.state, both, own.version)
        '''
        ctx.instance.runtime_properties['before'] = 1
        ctx.instance.update()
        subprocess.check_call([sys.executable, '-c', program, *cloudify.__path__, ctx.instance.id])
        ctx.instance.refresh(force=True)
        """)
        .succeeded();

    assertThat(cli.propertiesOf("site", "app")).hasToString("{\"before\":1,\"after\":2}");
  }

  @Test
  void anOperationThatChangesASecretDoesNotMakeItsInstanceStale() throws Exception {
    install("client.secrets.update('pin', 'four-five')\n").succeeded();
    assertThat(cli.run("deployments", "update", "site", "--preview").succeeded().out())
        .doesNotContain("the secret pin changed");

    cli.run("secrets", "update", "pin", "-s", "six-seven").succeeded();
    assertThat(cli.run("deployments", "update", "site", "--preview").succeeded().out())
        .contains("the secret pin changed");
  }

  @Test
  void itReadsAndChangesWhatTheServerHas() throws Exception {
    install(
            """
        import os, tarfile, tempfile, time
        node = client.nodes.get('site', 'app')
        assert node.properties['pin'] == {'get_secret': 'pin'}
        evaluated = client.nodes.get('site', 'app', evaluate_functions=True).properties
        assert (evaluated['pin'], evaluated['login']) == ('one-two-three', 'open-sesame')
        assert client.deployments.get('site').inputs['password'] == 'open-sesame'
        assert client.deployments.get('site')['groups'] == {}
        assert client.nodes.get('site', 'absent') is None
        page = client.node_instances.list(sort='node_id', is_descending=True, _size=1)
        assert (page[0].node_id, page.metadata.pagination.total) == ('db', 2)
        assert client.manager.get_version()['version'].startswith('7')
        assert isinstance(refused(client.nodes.list, _include=['no']), NoSuchIncludeFieldError)

        scratch = tempfile.mkdtemp(dir=ctx.plugin.workdir)
        archive = client.blueprints.download('site', scratch + '/site.tar.gz')
        assert 'site/mark.py' in tarfile.open(archive).getnames()
        client.blueprints.publish_archive(archive, 'copy', labels=[{'kind': 'copy'}])
        client.deployments.create('copy', 'other', {'password': evaluated['pin']})
        assert client.deployments.update_labels('other', [{'a': 'b'}]).labels[0].value == 'b'
        run = client.executions.start('other', 'execute_operation', {'operation': 'admin.mark'})
        while client.executions.get(run.id).status not in run.END_STATES:
            time.sleep(0.01)
        assert client.events.get(run.id)[1] > 0
        other = client.node_instances.list(deployment_id='other', node_id='app').one()
        assert other.runtime_properties == {'marks': 1}
        client.node_instances.update(other.id, runtime_properties={'a': 1}, version=other.version)
        assert refused(client.node_instances.update, other.id, 'started', version=1).status_code == 409
        client.execution_schedules.create('s', 'other', 'install', since='2999-01-01 00:00')
        assert client.execution_schedules.list().one().id == 's'
        client.secrets.create('made', 'four-five-six')
        assert client.secrets.patch('made', 'seven-eight').value == 'seven-eight'
        print('logged', evaluated['pin'], 'four-five-six', 'seven-eight', client.tokens.create().value)
        assert run.created_by == client.executions.get(ctx.execution_id).created_by
        """)
        .succeeded();

    assertThat(cli.run("events", "list", "-d", "site").out())
        .contains("logged ******** ******** ******** ********");
    assertThat(cli.run("audit", "other", "--json").out()).doesNotContain("one-two-three");
  }

  @Test
  void anOperationUpdatesItsOwnInstanceAndNoOtherOfItsDeployment() throws Exception {
    install(
            """
        own = client.node_instances.get(ctx.instance.id)
        after = client.node_instances.update(own.id, own.state, {'a': 1}, own.version)
        assert after.runtime_properties == {'a': 1}
        assert refused(client.node_instances.update, own.id, None, {}, own.version).status_code == 409
        client.node_instances.update(own.id, runtime_properties={'b': 2})
        assert 'only the runtime properties' in str(refused(client.node_instances.update, own.id, 'started'))
        db = client.node_instances.list(node_id='db').one()
        assert 'of its own deployment' in str(refused(client.node_instances.update, db.id, None, {}))
        """)
        .succeeded();

    assertThat(cli.propertiesOf("site", "app")).hasToString("{\"b\":2}");
  }

  private static final String FORCES =
      """
      mark = ctx.deployment.id, 'execute_operation', {'operation': 'admin.mark'}
      assert 'unfinished install' in str(refused(client.executions.start, *mark))
      assert client.executions.start(*mark, force=True).status == 'queued'
      client.executions.start(*mark, force=True)
      """;

  @Test
  void aForcedExecutionRunsAfterItsCallerAndBeforeTheCommandEnds() throws Exception {
    install(FORCES).succeeded();

    assertThat(cli.propertiesOf("site", "app")).hasToString("{\"marks\":2}");
  }

  @Test
  @Tag("own-folder")
  void aForcedExecutionStartsOnceThoughACrashRepeatsItsCaller() throws Exception {
    Path asked = folder.resolve("asked");
    cli.run("secrets", "create", "pin", "-s", "one-two-three").succeeded();
    Path blueprint =
        blueprint(
            FORCES
                + """
        import os, time
        if not os.path.exists('%s'):
            open('%1$s', 'w').close()
            time.sleep(60)
        """
                    .formatted(asked));
    try (OrreryProcess first = cli.start("install", blueprint)) {
      first.runUntil(() -> Files.exists(asked));
    }

    cli.run("install", blueprint).succeeded();

    assertThat(cli.propertiesOf("site", "app")).hasToString("{\"marks\":2}");
  }

  @Test
  void aForcedExecutionIsCancelledWithItsCaller() throws Exception {
    install(FORCES + "client.executions.cancel(ctx.execution_id)");

    assertThat(cli.query("executions", "list", "-d", "site").findValuesAsText("status"))
        .containsExactly("cancelled", "cancelled", "cancelled");
    assertThat(cli.propertiesOf("site", "app")).isEmpty();
  }

  @Test
  void theFailureOfAForcedExecutionIsReported() throws Exception {
    assertThat(install(FORCES, "-i", "fails=true").err()).contains("execute_operation failed");
  }

  @Test
  void anUpdateThatBeganOnTheCommandLineIsListedWhileItRuns() throws Exception {
    install(
            """
        if ctx.workflow_id == 'update':
            update = client.deployment_updates.list(deployment_id='site', sort='created_at')[-1]
            assert client.deployment_updates.get(update.id) == update
            ctx.instance.runtime_properties['update'] = [
                update.state, update.new_blueprint_id, update.old_inputs['size'], update.new_inputs]
        """)
        .succeeded();

    cli.run("deployments", "update", "site", "-i", "size=2", "--task-retries", 0).succeeded();

    assertThat(cli.propertiesOf("site", "app").get("update"))
        .hasToString(
            "[\"executing_workflow\",\"site\",1,{\"password\":\"********\",\"size\":2,\"fails\":false}]");
  }

  @Test
  @Tag("own-folder")
  void itHasOnlyTheRightsOfTheExecutionsUser() throws Exception {
    try (ServerFixture server = new ServerFixture(cli.data, "")) {
      cli.environment.put("ORRERY_TOKEN", server.tokenOf("root", Role.ADMIN));
      onServer(server, "secrets", "create", "pin", "-s", "x1", "--hidden-value").succeeded();
      String token = server.tokenOf("ada", Role.OPERATOR);
      cli.environment.put("ORRERY_TOKEN", token);
      Path blueprint =
          blueprint(
              """
          from cloudify_rest_client import CloudifyClient
          assert client.secrets.create('own', 'value').created_by == 'ada'
          assert isinstance(refused(client.secrets.delete, 'pin'), ForbiddenError)
          assert "'ada' has the role operator" in str(refused(client.manager.create_context, 'p', {}))

          remote = CloudifyClient('127.0.0.1', %d, token='%s', tenant='default_tenant')
          archive = remote.blueprints.download('site', ctx.plugin.workdir + '/site.tar.gz')
          assert remote.blueprints.publish_archive(archive, 'copy').created_by == 'ada'
          assert remote.secrets.get('own').value == 'value'
          assert isinstance(refused(CloudifyClient('127.0.0.1', %1$d).nodes.list), UserUnauthorizedError)
          """
                  .formatted(server.address().getPort(), token));

      onServer(server, "install", blueprint, "--task-retries", 0).succeeded();
    }
  }

  private CommandResult onServer(ServerFixture server, Object... words) {
    Stream<Object> all = Stream.concat(Stream.of("--server", server.address()), Stream.of(words));
    return cli.runExactly(all.map(String::valueOf).toList());
  }
}
