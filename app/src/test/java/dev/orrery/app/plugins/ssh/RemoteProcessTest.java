package dev.orrery.app.plugins.ssh;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.app.fixture.CommandResult;
import dev.orrery.app.fixture.OrreryProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

/** A process on a host has ended before its operation's next attempt starts. */
class RemoteProcessTest extends WithSshd {
  /** The first attempt hangs, with a child. The second says whether that is still there. */
  private void hangOnce(String trap) throws IOException {
    script(
        "create.sh",
        """
        if [ -e "$work/pid" ]; then
          grep -qs ') [^Z] ' "/proc/$(cat "$work/pid")/stat" && state=alive || state=gone
          exec ctx instance runtime-properties first "$state"
        fi
        %s
        sleep 600 &
        echo $! >"$work/pid.new"; mv "$work/pid.new" "$work/pid"
        wait
        """
            .formatted(trap));
  }

  private CompletableFuture<CommandResult> installUntilItHangs(Path blueprint)
      throws InterruptedException {
    var install =
        CompletableFuture.supplyAsync(
            () -> cli.run("install", blueprint, "--task-retries", 1, "--task-retry-interval", 0));
    OrreryProcess.await(() -> Files.exists(folder.resolve("pid")) || install.isDone());
    return install;
  }

  @Test
  void afterATimeOutEvenIfItIgnoresSigterm() throws Exception {
    sshd.start();
    hangOnce("trap '' TERM");
    Path blueprint =
        blueprint(
            login("key"),
            "precreate: warm.sh\ncreate: {implementation: create.sh, timeout: 4, timeout_recoverable: true}");
    script("warm.sh", "");

    installUntilItHangs(blueprint).join().succeeded();

    assertThat(propertiesOfApp().get("first").asText()).isEqualTo("gone");
    assertThat(sshd.leftovers()).isEmpty();
  }

  @Test
  void afterAKillWhoseTrapCanStillCallCtx() throws Exception {
    sshd.start();
    hangOnce("trap 'ctx logger info \"last words\"; exit 1' TERM");
    var install = installUntilItHangs(blueprint(login("key"), "create: create.sh"));

    String execution = cli.query("executions", "list", "-d", "site").get(0).get("id").asText();
    cli.run("executions", "cancel", execution, "--kill").succeeded();
    assertThat(install.join().status()).isNotZero();

    assertThat(runs("pid")).isFalse();
    assertThat(log()).contains("last words");
    assertThat(sshd.leftovers()).isEmpty();
  }

  @Test
  void afterTheServerRestartsInMidScript() throws Exception {
    sshd.start();
    hangOnce("");
    var install = installUntilItHangs(blueprint(login("key"), "create: create.sh"));

    sshd.close();
    sshd.start();

    assertThat(install.join().succeeded().err()).contains("was lost");
    assertThat(propertiesOfApp().get("first").asText()).isEqualTo("gone");
  }

  @Test
  void afterALossThatTheHostDoesNotNotice() throws Exception {
    sshd.start();
    hangOnce("");
    try (LossyRelay relay = new LossyRelay(sshd.port)) {
      var install =
          installUntilItHangs(
              blueprint(
                  login("key").replace("port: " + sshd.port, "port: " + relay.port()),
                  "create: create.sh"));

      relay.dropClients();

      install.join().succeeded();
      assertThat(propertiesOfApp().get("first").asText()).isEqualTo("gone");
    }
  }

  @Test
  void afterTheEngineIsKilled() throws Exception {
    sshd.start();
    hangOnce("");
    try (OrreryProcess install =
        cli.start("install", blueprint(login("key"), "create: create.sh"))) {
      install.runUntil(() -> Files.exists(folder.resolve("pid")));
    }

    OrreryProcess.await(() -> !runs("pid") && sshd.leftovers().isEmpty());
    cli.run("resume").succeeded();
    assertThat(propertiesOfApp().get("first").asText()).isEqualTo("gone");
  }

  @Test
  void afterAKillThatKeepsWhatPythonWrote() throws Exception {
    sshd.start();
    cli.write(
        "site/create.py",
        """
        import time
        from cloudify import ctx
        ctx.instance.runtime_properties["vm"] = "i-1"
        open("%s/pid", "w").close()
        time.sleep(600)
        """
            .formatted(folder));
    var install = installUntilItHangs(blueprint(login("key"), "create: create.py"));

    String execution = cli.query("executions", "list", "-d", "site").get(0).get("id").asText();
    cli.run("executions", "cancel", execution, "--kill").succeeded();
    assertThat(install.join().status()).isNotZero();

    assertThat(propertiesOfApp().get("vm").asText()).isEqualTo("i-1");
  }
}
