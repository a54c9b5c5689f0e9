package dev.orrery.app.cli.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.CommandResult;
import dev.orrery.app.fixture.OrreryProcess;
import dev.orrery.app.server.ApiClient;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Commands in processes of their own, which share a data folder. */
@Tag("end-to-end")
class ServeTest {
  private CliFixture cli;

  @BeforeEach
  void setUp(@TempDir Path folder) {
    cli = new CliFixture(folder);
  }

  private static String find(String pattern, OrreryProcess child) throws Exception {
    child.runUntil(() -> Pattern.compile(pattern).matcher(child.out()).find());
    return Pattern.compile(pattern)
        .matcher(child.out())
        .results()
        .findFirst()
        .orElseThrow()
        .group(1);
  }

  private OrreryProcess heldInstall() throws Exception {
    return cli.heldAt("web.create", "install", cli.blueprint("shop"), cli.work());
  }

  /** Ends the process that a held script waits for. */
  private void release(String sign) throws IOException {
    ProcessHandle.of(Long.parseLong(Files.readAllLines(cli.folder.resolve(sign)).get(1)))
        .orElseThrow()
        .destroy();
  }

  @Test
  void aServerFinishesWhatAKillCutOffAndEndsCleanly() throws Exception {
    heldInstall().close();

    try (OrreryProcess server = cli.start("serve", "--port", 0, "--log-format", "json")) {
      String password = find("password: (\\w+)", server);
      String address = find("listens on (\\S+)", server);
      ApiClient client = ApiClient.basic(URI.create(address), "admin", password);
      OrreryProcess.await(
          () -> client.get("deployments/shop").get("deployment_status").asText().equals("good"));

      assertThat(cli.run("serve", "--port", 0).exited(1).err()).contains("in use");
      cli.query("users", "create", "vi", "--role", "viewer", "-p", "look");
      cli.environment.putAll(
          Map.of("ORRERY_SERVER", address, "ORRERY_USER", "vi", "ORRERY_PASSWORD", "look"));
      assertThat(cli.runExactly(List.of("deployments", "list")).succeeded().out()).contains("shop");
      assertThat(cli.runExactly(List.of("uninstall", "shop")).exited(1).err())
          .contains("needs the role operator");

      server.signal("TERM");
      CommandResult stopped = server.outcome().succeeded();
      assertThat(stopped.err().lines())
          .isNotEmpty()
          .allMatch(line -> line.startsWith("{\"time\":") && !line.contains(password));
      assertThat(cli.runExactly(List.of("deployments", "list")).exited(1).err())
          .contains("nothing listens there");
    }
    assertThat(cli.trace()).containsOnlyOnce("db.create", "web.start");
  }

  @Test
  void anotherTerminalFollowsAndCancelsAPlainInstall() throws Exception {
    try (OrreryProcess install = heldInstall();
        OrreryProcess follow = cli.start("events", "list", "-d", "shop", "--follow")) {
      follow.runUntil(() -> follow.out().contains("create on web_"));
      assertThat(Files.getPosixFilePermissions(cli.data.resolve("door")))
          .containsOnly(PosixFilePermission.OWNER_READ, PosixFilePermission.OWNER_WRITE);
      URI localServer = URI.create(Files.readAllLines(cli.data.resolve("door")).get(0));
      new ApiClient(localServer, Map.of("Orrery-User", "me"))
          .send("POST /orrery/v1/calls/deployments/list-0", "{'arguments': []}")
          .is(401);

      String id = cli.query("executions", "list").at("/0/id").asText();
      assertThat(cli.query("executions", "cancel", id, "--kill").get("status").asText())
          .isEqualTo("cancelled");

      assertThat(install.outcome().exited(1).err()).contains("was cancelled");
      assertThat(follow.outcome().succeeded().out())
          .isEqualTo(cli.run("events", "list", "-d", "shop").out())
          .endsWith("install was cancelled\n");
    }
    assertThat(cli.data.resolve("door")).doesNotExist();
  }

  @Test
  void theHolderStaysForAGuestsInstall() throws Exception {
    cli.write("other/db.create.hold", "");
    try (OrreryProcess first = heldInstall();
        OrreryProcess second =
            cli.start(
                "install",
                cli.folder.resolve("shop"),
                "-d",
                "second",
                "--inputs=work=" + cli.folder.resolve("other"))) {
      second.runUntil(() -> Files.exists(cli.folder.resolve("other/db.create.held")));
      release("web.create.held");
      first.runUntil(() -> first.err().contains("Waiting for another command"));
      release("other/db.create.held");

      assertThat(second.outcome().succeeded().err()).contains("install succeeded");
      first.outcome().succeeded();
    }
  }
}
