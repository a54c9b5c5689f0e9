package dev.orrery.app;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.app.server.Client;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Commands in processes of their own, which share a data folder. */
class ServeTest {
  private Desk desk;

  @BeforeEach
  void setUp(@TempDir Path folder) {
    desk = new Desk(folder);
  }

  private static String find(String pattern, Child child) throws Exception {
    child.runUntil(() -> Pattern.compile(pattern).matcher(child.out()).find());
    return Pattern.compile(pattern)
        .matcher(child.out())
        .results()
        .findFirst()
        .orElseThrow()
        .group(1);
  }

  private Child heldInstall() throws Exception {
    return desk.heldAt("web.create", "install", desk.blueprint("shop"), desk.work());
  }

  /** Ends the process that a held script waits for. */
  private void release(String sign) throws IOException {
    ProcessHandle.of(Long.parseLong(Files.readAllLines(desk.folder.resolve(sign)).get(1)))
        .orElseThrow()
        .destroy();
  }

  @Test
  void aServerFinishesWhatAKillCutOffAndEndsCleanly() throws Exception {
    heldInstall().close();

    try (Child server = desk.start("serve", "--port", 0, "--log-format", "json")) {
      String password = find("password: (\\w+)", server);
      String address = find("listens on (\\S+)", server);
      Client client = Client.basic(URI.create(address), "admin", password);
      Child.await(
          () -> client.get("deployments/shop").get("deployment_status").asText().equals("good"));

      assertThat(desk.run("serve", "--port", 0).exited(1).err()).contains("in use");
      desk.query("users", "create", "vi", "--role", "viewer", "-p", "look");
      desk.environment.putAll(
          Map.of("ORRERY_SERVER", address, "ORRERY_USER", "vi", "ORRERY_PASSWORD", "look"));
      assertThat(desk.runExactly(List.of("deployments", "list")).succeeded().out())
          .contains("shop");
      assertThat(desk.runExactly(List.of("uninstall", "shop")).exited(1).err())
          .contains("needs the role operator");

      server.signal("TERM");
      Outcome stopped = server.outcome().succeeded();
      assertThat(stopped.err().lines())
          .isNotEmpty()
          .allMatch(line -> line.startsWith("{\"time\":") && !line.contains(password));
      assertThat(desk.runExactly(List.of("deployments", "list")).exited(1).err())
          .contains("nothing listens there");
    }
    assertThat(desk.trace()).containsOnlyOnce("db.create", "web.start");
  }

  @Test
  void anotherTerminalFollowsAndCancelsAPlainInstall() throws Exception {
    try (Child install = heldInstall();
        Child follow = desk.start("events", "list", "-d", "shop", "--follow")) {
      follow.runUntil(() -> follow.out().contains("create on web_"));
      assertThat(Files.getPosixFilePermissions(desk.data.resolve("door")))
          .containsOnly(PosixFilePermission.OWNER_READ, PosixFilePermission.OWNER_WRITE);
      URI door = URI.create(Files.readAllLines(desk.data.resolve("door")).get(0));
      new Client(door, Map.of("Orrery-User", "me"))
          .send("POST /orrery/v1/calls/deployments/list-0", "{'arguments': []}")
          .is(401);

      String id = desk.query("executions", "list").at("/0/id").asText();
      assertThat(desk.query("executions", "cancel", id, "--kill").get("status").asText())
          .isEqualTo("cancelled");

      assertThat(install.outcome().exited(1).err()).contains("was cancelled");
      assertThat(follow.outcome().succeeded().out())
          .isEqualTo(desk.run("events", "list", "-d", "shop").out())
          .endsWith("install was cancelled\n");
    }
    assertThat(desk.data.resolve("door")).doesNotExist();
  }

  @Test
  void theHolderStaysForAGuestsInstall() throws Exception {
    desk.write("other/db.create.hold", "");
    try (Child first = heldInstall();
        Child second =
            desk.start(
                "install",
                desk.folder.resolve("shop"),
                "-d",
                "second",
                "--inputs=work=" + desk.folder.resolve("other"))) {
      second.runUntil(() -> Files.exists(desk.folder.resolve("other/db.create.held")));
      release("web.create.held");
      first.runUntil(() -> first.err().contains("Waiting for another command"));
      release("other/db.create.held");

      assertThat(second.outcome().succeeded().err()).contains("install succeeded");
      first.outcome().succeeded();
    }
  }
}
