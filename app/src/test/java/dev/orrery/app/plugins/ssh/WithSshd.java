package dev.orrery.app.plugins.ssh;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.CommandResult;
import dev.orrery.app.fixture.SshServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a {@link CliFixture} and a server that has yet to start. */
abstract class WithSshd {
  @TempDir Path folder;
  CliFixture cli;
  SshServer sshd;

  /** Holds a port at which nothing listens, so that nobody else can. */
  @AutoClose final Socket closedPort = new Socket();

  @BeforeEach
  void setUp() throws Exception {
    closedPort.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    cli = new CliFixture(folder);
    sshd = new SshServer(folder);
    cli.configure("");
  }

  @AfterEach
  void stopServer() {
    if (sshd != null) {
      sshd.close();
    }
  }

  /** The settings of a login that works, for a flow map. */
  String login(String key) {
    return "user: %s, port: %d, %s: '%s'".formatted(SshServer.USER, sshd.port, key, sshd.key);
  }

  /**
   * Writes a blueprint with a host {@code vm} and a node {@code app} in it.
   *
   * @param operations the node's lifecycle
   */
  Path blueprint(String agentConfig, String operations) throws IOException {
    return cli.write(
        "site/blueprint.yaml",
        """
        tosca_definitions_version: cloudify_dsl_1_5
        imports: [cloudify/types/types.yaml, plugin:cloudify-fabric-plugin]
        node_templates:
          vm:
            type: cloudify.nodes.Compute
            properties: {ip: 127.0.0.1, agent_config: {%s}}
          app:
            type: cloudify.nodes.WebServer
            relationships: [{type: cloudify.relationships.contained_in, target: vm}]
            interfaces:
              cloudify.interfaces.lifecycle:
        %s"""
            .formatted(agentConfig, operations.indent(8)));
  }

  /** A script of the blueprint, whose {@code $work} is the test's folder. */
  void script(String name, String body) throws IOException {
    cli.write("site/" + name, "#!/bin/sh\nset -e\nwork='%s'\n%s".formatted(folder, body));
  }

  CommandResult install(Path blueprint) {
    return cli.run("install", blueprint, "--task-retries", 0);
  }

  JsonNode propertiesOfApp() {
    return cli.propertiesOf("site", "app");
  }

  String log() {
    return cli.run("events", "list", "-d", "site").succeeded().out();
  }

  /** Whether the process whose id a script has written to this file still runs. */
  boolean runs(String pidFile) {
    Path stat =
        Path.of("/proc", Assertions.contentOf(folder.resolve(pidFile).toFile()).strip(), "stat");
    try {
      return !Files.readString(stat).contains(") Z ");
    } catch (IOException gone) {
      return false;
    }
  }
}
