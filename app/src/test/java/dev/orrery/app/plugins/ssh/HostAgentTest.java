package dev.orrery.app.plugins.ssh;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.CommandResult;
import dev.orrery.app.fixture.ExternalData;
import dev.orrery.app.fixture.OrreryProcess;
import dev.orrery.app.fixture.RequiredTools;
import dev.orrery.app.fixture.SshServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Operations that are bound for a host's agent run there over SSH. */
class HostAgentTest extends WithSshd {
  private static final String ODD =
      "two  words, 'single' \"double\" $HOME `id` \\n\nsecond line grüße";

  @Test
  void aShellScriptHasEveryKindOfCtxCallAndLeavesNothing() throws Exception {
    sshd.start();
    byte[] binary = new byte[300_000];
    new Random(1).nextBytes(binary);
    cli.write("site/page.txt", "port {{ ctx.node.properties.port }} for {{ who }}\n");
    Files.write(folder.resolve("site/large.bin"), binary);
    script(
        "create.sh",
        """
        set_() { ctx instance runtime-properties "$@"; }
        set_ where "$ON_HOST $stage"
        set_ odd "$odd"
        set_ deep.list '@[1, 2]'
        set_ read "$(set_ 'deep.list[1]') $(ctx node properties port) $(ctx instance host-ip) $(ctx type)"
        set_ long "$(head -c 20000 /dev/zero | tr '\\0' x)"
        set_ length "$(set_ long | wc -c)"
        set_ page "$(ctx get-resource-and-render page.txt '@{"template_variables": {"who": "you"}}')"
        cp "$(ctx download-resource large.bin)" "$work/copy.bin"
        ctx download-resource page.txt "$work/raw page"
        set_ workdir "$(ctx plugin workdir)"
        ctx logger error said with ctx 2>/dev/null || ctx logger error 'said with ctx'
        ctx node properties nothing || set_ refused yes
        pid=$$
        while [ "$pid" -gt 1 ]; do
          cat "/proc/$pid/cmdline" >>"$work/command-lines"
          pid=$(sed -n 's/^PPid:[^0-9]*//p' "/proc/$pid/status")
        done
        echo plain; echo loud >&2; printf unfinished
        """);
    Path blueprint =
        blueprint(
            login("key") + ", env: {stage: test}",
            "create: {implementation: create.sh, inputs: {odd: %s}}"
                .formatted(new ObjectMapper().writeValueAsString(ODD)));

    install(blueprint).succeeded();

    JsonNode set = propertiesOfApp();
    assertThat(set.get("where").asText()).isEqualTo("yes test");
    assertThat(set.get("odd").asText()).isEqualTo(ODD);
    assertThat(set.get("read").asText()).isEqualTo("2 80 127.0.0.1 node-instance");
    assertThat(set.get("length").asInt()).isEqualTo(20_000);
    assertThat(set.get("page").asText()).isEqualTo("port 80 for you");
    assertThat(set.get("refused").asText()).isEqualTo("yes");
    assertThat(Path.of(set.get("workdir").asText())).isDirectory().startsWith(sshd.folder);
    assertThat(folder.resolve("copy.bin")).hasBinaryContent(binary);
    assertThat(folder.resolve("raw page")).content().startsWith("port {{");
    assertThat(folder.resolve("command-lines"))
        .content(ISO_8859_1)
        .contains("create.sh")
        .doesNotContain("two  words");
    assertThat(log()).contains("said with ctx", "plain", "loud", "unfinished");
    OrreryProcess.await(() -> sshd.leftovers().isEmpty());
  }

  @Test
  void aHardenedHostRunsScriptsAndCtx() throws Exception {
    sshd.hardened().start();
    script("create.sh", "sleep 0.4; ctx instance runtime-properties limit $TMOUT");

    install(blueprint(login("key"), "create: create.sh")).succeeded();

    assertThat(propertiesOfApp().get("limit").asText()).isEqualTo("0.2");
  }

  @Test
  void pythonScriptsAndPluginsRunThereToo() throws Exception {
    RequiredTools.assumeInstalled("python3");
    sshd.start();
    String body =
        "ctx.instance.runtime_properties[%s] = [os.environ.get('ON_HOST'), inputs['n'] + 1]\n";
    cli.write(
        "site/create.py",
        "import os\nfrom cloudify import ctx\nfrom cloudify.state import ctx_parameters as inputs\n"
            + body.formatted("'script'"));
    cli.write(
        "site/plugins/mine/mine/__init__.py",
        "import os\ndef start(ctx, **inputs):\n  assert not os.system('mine-probe')\n  "
            + body.formatted("'plugin'"));
    Files.setPosixFilePermissions(
        cli.write("site/plugins/mine/bin/mine-probe", "#!/usr/bin/env python\nimport mine\n"),
        PosixFilePermissions.fromString("rwxr-xr-x"));
    Path blueprint =
        blueprint(
            login("key"),
            """
            create: {implementation: create.py, inputs: {n: 1}}
            configure: {implementation: here.sh, executor: central_deployment_agent}
            start: {implementation: mine.mine.start, inputs: {n: 2}}
            """);
    script("here.sh", "ctx instance runtime-properties central \"${ON_HOST:-no}\"");
    CliFixture.edit(
        blueprint,
        "node_templates:",
        "plugins: {mine: {executor: host_agent, source: mine}}\nnode_templates:");

    install(blueprint).succeeded();

    assertThat(propertiesOfApp())
        .hasToString("{\"script\":[\"yes\",2],\"central\":\"no\",\"plugin\":[\"yes\",3]}");
    assertThat(sshd.leftovers()).isEmpty();
  }

  @Test
  void aScriptOnTheHostHasTheRestClient() throws Exception {
    RequiredTools.assumeInstalled("python3");
    sshd.start();
    cli.write(
        "site/create.py",
        """
        import os
        from cloudify import ctx
        from cloudify.manager import get_rest_client
        vm = get_rest_client().node_instances.list(node_id='vm').one()
        ctx.instance.runtime_properties['seen'] = [os.environ.get('ON_HOST'), vm.state]
        """);

    install(blueprint(login("key"), "create: create.py")).succeeded();

    assertThat(propertiesOfApp()).hasToString("{\"seen\":[\"yes\",\"started\"]}");
  }

  @Test
  void eachSideOfARelationshipRunsOnItsOwnHost() throws Exception {
    sshd.start();
    script(
        "link.sh",
        "ctx source instance runtime-properties \"$side\" \"${ON_HOST:-no} $(ctx target node id)\"");
    Path blueprint = blueprint(login("key"), "create: {}");
    Files.writeString(
        blueprint,
        """
          client:
            type: cloudify.nodes.Root
            relationships:
              - type: cloudify.relationships.connected_to
                target: app
                source_interfaces:
                  cloudify.interfaces.relationship_lifecycle:
                    establish: {implementation: link.sh, inputs: {side: source}}
                target_interfaces:
                  cloudify.interfaces.relationship_lifecycle:
                    establish: {implementation: link.sh, inputs: {side: target}}
        """,
        StandardOpenOption.APPEND);

    install(blueprint).succeeded();

    JsonNode set = cli.propertiesOf("site", "client");
    assertThat(set.get("source").asText()).isEqualTo("no app");
    assertThat(set.get("target").asText()).isEqualTo("yes app");
  }

  @Test
  void aScriptCanRetryAndAbort() throws Exception {
    sshd.start();
    script(
        "create.sh",
        "[ \"$(ctx operation retry-number)\" = 1 ] || ctx retry-operation soon @0\nctx abort-operation 'no way'");

    CommandResult outcome =
        cli.run("install", blueprint(login("key"), "create: create.sh"), "--task-retries", 5)
            .exited(1);

    assertThat(outcome.err()).contains("soon", "no way");
  }

  @Test
  void whatAScriptLeavesRunningLivesOnWithItsDownloads() throws Exception {
    sshd.start();
    script(
        "server.sh",
        "until [ -e \"$work/go\" ] || [ ! -d \"$work\" ]; do echo tick; sleep 0.05; done; echo more; cat \"$0\" >\"$work/read\"");
    script(
        "start.sh",
        "file=$(ctx download-resource server.sh)\nsh \"$file\" &\necho $! >\"$work/pid\"");

    install(blueprint(login("key"), "start: start.sh")).succeeded();

    assertThat(runs("pid")).isTrue();
    cli.write("go", "");
    OrreryProcess.await(() -> !runs("pid") && sshd.leftovers().isEmpty());
    assertThat(folder.resolve("read")).content().contains("tick");
  }

  @Test
  void manyScriptsShareOneConnectionWithinTheServersLimit() throws Exception {
    sshd = new SshServer(folder, "MaxSessions 3").start();
    script("create.sh", "ctx instance id >>\"$work/trace\"; echo >>\"$work/trace\"");
    Path blueprint = blueprint(login("key"), "create: create.sh");
    CliFixture.edit(
        blueprint,
        "    type: cloudify.nodes.WebServer",
        "    type: cloudify.nodes.WebServer\n    instances: {deploy: 30}");

    install(blueprint).succeeded();

    assertThat(cli.trace()).hasSize(30);
    assertThat(sshd.count("Accepted publickey")).isOne();
  }

  @Test
  void theOlderPropertyAndTheBootstrapContextSayHowToLogIn() throws Exception {
    sshd.start();
    cli.configure(
        "orrery.provider-context.cloudify.cloudify_agent { user = \"%s\", agent_key_path = \"%s\" }"
            .formatted(SshServer.USER, sshd.key));
    script(
        "create.sh",
        "ctx instance runtime-properties user \"$ON_HOST $(ctx bootstrap-context cloudify_agent.user)\"");
    Path blueprint = blueprint("", "create: create.sh");
    CliFixture.edit(
        blueprint, "agent_config: {}", "cloudify_agent: {port: %d}".formatted(sshd.port));

    install(blueprint).succeeded();

    assertThat(propertiesOfApp().get("user").asText()).isEqualTo("yes " + SshServer.USER);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "agent_config: {install_method: init_script} | the install_method 'init_script'",
        "agent_config: {install_method: provided} | the install_method 'provided'",
        "os_family: windows | WinRM is not supported"
      })
  void otherAgentsAreRefusedBeforeAnythingRuns(String host, String reason) throws Exception {
    script("first.sh", "echo ran >\"$work/trace\"");
    Path blueprint =
        blueprint(
            "",
            "create: {implementation: first.sh, executor: central_deployment_agent}\nstart: first.sh");
    CliFixture.edit(blueprint, "agent_config: {}", host);

    assertThat(install(blueprint).exited(1).err()).contains("'vm'", reason);
    assertThat(cli.trace()).isEmpty();
  }

  @Test
  void agentOperationsDoNothingAndMonitoringWarnsOnce() throws Exception {
    Path blueprint =
        blueprint(
            "install_method: provided",
            "create: agent.cloudify_agent.installer.operations.create\nconfigure: diamond.diamond_agent.tasks.install\nstart: diamond.diamond_agent.tasks.start");
    CliFixture.edit(blueprint, "fabric-plugin", "diamond-plugin");

    install(blueprint).succeeded();

    assertThat(log()).containsOnlyOnce("operations are skipped");
  }

  @Test
  void theExampleInstallsAndUninstalls() throws Exception {
    sshd.start();
    cli.configure("orrery.ssh.hosts = [{ match = \"127.*\", port = %d }]".formatted(sshd.port));
    Path site = folder.resolve("web site");

    CommandResult installed =
        cli.run(
                "install",
                CliFixture.PROJECT.resolve("examples/ssh"),
                "-i",
                "ip=127.0.0.1",
                "-i",
                "user=" + SshServer.USER,
                "-i",
                "key=" + sshd.key,
                "-i",
                "folder=" + site)
            .succeeded();

    assertThat(installed.out()).contains(site + "/index.html");
    assertThat(site.resolve("index.html")).content().contains("<h1>Hello from");
    cli.run("uninstall", "ssh").succeeded();
    assertThat(site).doesNotExist();
  }

  /** Cloudify's blueprint names no port, and comes with empty scripts. */
  @Test
  @Tag("external")
  void helloWorldInstallsUnedited() throws Exception {
    sshd.start();
    cli.configure("orrery.ssh.hosts = [{ match = 127.0.0.1, port = %d }]".formatted(sshd.port));
    Path blueprint =
        ExternalData.blueprint(
            "field/hello-world/3.4.2/no-monitoring-singlehost-blueprint", folder.resolve("site"));
    for (String step : List.of("configure", "start", "stop")) {
      script(
          "scripts/" + step + ".sh",
          "echo \"%s $ON_HOST $(ctx node properties port)\" >>\"$work/trace\"".formatted(step));
    }

    CommandResult installed =
        cli.run(
                "install",
                blueprint,
                "-i",
                "server_ip=127.0.0.1",
                "-i",
                "agent_user=" + SshServer.USER,
                "-i",
                "agent_private_key_path=" + sshd.key)
            .succeeded();
    cli.run("uninstall", "site").succeeded();

    assertThat(installed.out()).contains("http://127.0.0.1:8080");
    assertThat(cli.trace())
        .containsExactly("configure yes 8080", "start yes 8080", "stop yes 8080");
  }
}
