package dev.orrery.app.plugins.ssh;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.orrery.app.fixture.CommandResult;
import dev.orrery.app.fixture.OrreryProcess;
import dev.orrery.app.fixture.SshServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys, passwords, jump hosts and host keys, and what is said when one is wrong. */
class SshLoginTest extends WithSshd {
  private CommandResult installWith(String agentConfig) throws IOException {
    script("run.sh", "echo \"$(id -un)\" >>\"$work/trace\"");
    return install(blueprint(agentConfig, "create: run.sh\nconfigure: run.sh"));
  }

  private String withKey(Object key) throws IOException {
    return "user: %s, port: %d, key: %s"
        .formatted(
            SshServer.USER, sshd.port, new ObjectMapper().writeValueAsString(key.toString()));
  }

  private CommandResult runAgain() {
    return cli.run(
        "executions",
        "start",
        "execute_operation",
        "-d",
        "site",
        "-p",
        "operation=cloudify.interfaces.lifecycle.configure",
        "--task-retries",
        0);
  }

  @ParameterizedTest
  @CsvSource({
    "rsa,PEM,file",
    "rsa,RFC4716,text",
    "ecdsa,PKCS8,pasted",
    "ecdsa,RFC4716,file",
    "ed25519,RFC4716,folded"
  })
  void everyKindOfKeyLogsInHoweverItIsGiven(String type, String format, String form)
      throws Exception {
    Path file = sshd.start().authorize(type, "", "-m", format);
    String text = Files.readString(file);
    Object key =
        switch (form) {
          case "file" -> file;
          case "pasted" -> "\uFEFF" + text.indent(4).replace("\n", "\r\n");
          case "folded" -> text.replace('\n', ' ');
          default -> text;
        };

    installWith(withKey(key)).succeeded();

    assertThat(cli.trace()).containsExactly(SshServer.USER, SshServer.USER);
  }

  @Test
  void rulesGiveWhatTheBlueprintLeavesOpen() throws Exception {
    Path key = sshd.start().authorize("ed25519", "open sesame");
    cli.configure(
        """
        orrery.ssh.hosts = [
          { match = "127.* !127.0.0.1", port = %4$d }
          { match = "127.0.0.?", port = %d, key = "%s", passphrase = "open sesame" }
          { match = "*", port = %4$d, user = "%s" }
        ]"""
            .formatted(
                sshd.port, folder.relativize(key), SshServer.USER, closedPort.getLocalPort()));

    installWith("").succeeded();

    assertThat(cli.trace()).hasSize(2);
  }

  @Test
  void aPasswordLogsInAndAWrongOneIsNotShown() throws Exception {
    sshd.withAccount().start();
    Files.setPosixFilePermissions(
        cli.write("trace", ""), PosixFilePermissions.fromString("rw-rw-rw-"));
    String login = "user: %s, port: %d, password: ".formatted(SshServer.GUEST, sshd.port);

    installWith(login + '"' + SshServer.PASSWORD + '"').succeeded();
    cli.run("uninstall", "site").succeeded();
    CommandResult refused = installWith(login + "not-this-one").exited(1);

    assertThat(cli.trace()).containsExactly(SshServer.GUEST, SshServer.GUEST);
    assertThat(refused.err())
        .contains("refused the user '" + SshServer.GUEST + "' with the password")
        .doesNotContain("not-this-one");
  }

  @Test
  void aJumpHostCarriesTheConnection() throws Exception {
    sshd.start();
    try (SshServer jump = new SshServer(folder, "LogLevel DEBUG").start()) {
      cli.configure(
          """
          orrery.ssh.hosts = [
            { match = bastion, address = 127.0.0.1, port = %d, key = "%s" }
            { match = "*", jump = bastion }
          ]"""
              .formatted(jump.port, jump.key));

      installWith(login("key")).succeeded();

      assertThat(jump.count("target 127.0.0.1 port " + sshd.port)).isOne();
      assertThat(cli.trace()).hasSize(2);
    }
  }

  @Test
  void aJumpHostThatForbidsForwardingIsNamedAtOnce() throws Exception {
    sshd = new SshServer(folder, "AllowTcpForwarding no").start();
    cli.configure(
        """
        orrery.ssh.hosts = [
          { match = bastion, address = 127.0.0.1, port = %d }
          { match = "127.*", jump = bastion }
        ]"""
            .formatted(sshd.port));

    assertThat(installWith(login("key")).exited(1).err()).contains("forbids forwarding");
  }

  @Test
  void aChangedHostKeyIsRefusedUntilTheHostIsInstalledAgain() throws Exception {
    sshd.start();
    installWith(login("key")).succeeded();
    sshd.close();
    sshd.renewHostKeys();
    sshd.start();

    assertThat(runAgain().exited(1).err())
        .containsPattern(
            "the host key of \\[127.0.0.1]:\\d+, SHA256:\\S+ has changed from SHA256:");
    assertThat(sshd.count("Accepted")).isOne();

    cli.run("uninstall", "site").succeeded();
    installWith(login("key")).succeeded();
    assertThat(cli.trace()).hasSize(4);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ed25519", "ecdsa"})
  void strictModeTakesOnlyListedKeys(String type) throws Exception {
    sshd.start();
    cli.configure("orrery.ssh { strict = true, known-hosts = known_hosts }");
    assertThat(installWith(login("key")).exited(1).err())
        .contains("is not in the known-hosts file");
    assertThat(sshd.count("Accepted")).isZero();

    cli.write("known_hosts", "# ours\r\n" + sshd.knownAs(type));
    installWith(login("key")).succeeded();

    cli.write("known_hosts", sshd.knownAs(type) + "@revoked " + sshd.knownAs(type));
    assertThat(runAgain().exited(1).err()).contains("is revoked");
  }

  @Test
  void aHostThatIsStillBootingCostsNoRetry() throws Exception {
    script("run.sh", "echo ran >>\"$work/trace\"");
    try (OrreryProcess install =
        cli.start("install", blueprint(login("key"), "create: run.sh"), "--task-retries", 0)) {
      install.runUntil(() -> install.err().contains("cannot reach"));
      sshd.start();
      install.outcome().succeeded();
    }
    assertThat(cli.trace()).containsExactly("ran");
  }

  @Test
  void eachMistakeHasItsOwnMessageWithNoCredentialInIt() throws Exception {
    sshd.start();
    cli.configure("orrery.ssh.boot-time = 0s");
    String stranger =
        Files.readString(SshServer.generate(folder.resolve("stranger"), "ed25519", ""));
    String line = stranger.lines().toList().get(2);
    int closed = closedPort.getLocalPort();
    Map<String, String> messages =
        Map.of(
            withKey(stranger),
            "refused the user '" + SshServer.USER + "' with the key SHA256:",
            login("key").replace("user: " + SshServer.USER, "user: nobody-here"),
            "refused the user 'nobody-here'",
            login("key").replace("port: " + sshd.port, "port: " + closed),
            "cannot reach 127.0.0.1 on port " + closed + ": Connection refused",
            withKey(stranger.replace(line + "\n", "")),
            "it is damaged",
            withKey(line + "\n" + line),
            "neither a file's path nor text",
            withKey(sshd.key + ".pub"),
            "it is no private key",
            withKey(folder.resolve("absent")),
            "cannot read the private key file",
            "user: someone, port: " + closed,
            "there is no key or password for the host 127.0.0.1");

    for (Map.Entry<String, String> mistake : new TreeMap<>(messages).entrySet()) {
      assertThat(installWith(mistake.getKey()).exited(1).err())
          .contains(mistake.getValue())
          .doesNotContain(line, "BEGIN OPENSSH");
      cli.run("uninstall", "site").succeeded();
    }
  }
}
