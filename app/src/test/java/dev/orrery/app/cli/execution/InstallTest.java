package dev.orrery.app.cli.execution;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.app.fixture.AlsoThroughServer;
import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.CommandResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@AlsoThroughServer
class InstallTest {
  private static final List<String> INSTALL =
      List.of(
          "db.create", "db.start", "web.create", "web.preconfigure", "web.start", "web.establish");

  private CliFixture cli;
  private Path shop;

  @BeforeEach
  void setUp(@TempDir Path folder) throws IOException {
    cli = new CliFixture(folder);
    shop = cli.blueprint("shop");
  }

  @Test
  void installsOnceAndAgainOnlyAfterAnUninstall() {
    CommandResult first = cli.run("install", shop, cli.work(), "-i", "port=8080").succeeded();
    assertThat(first.out()).isEqualTo("port: 8080\nsecure: true\nlabel: plain\ndb: ran\n");
    assertThat(first.err()).containsPattern("create on db_\\w+").doesNotContain("\033");

    CommandResult second = cli.run("install", shop, cli.work(), "-i", "port=8080").succeeded();
    assertThat(second.out()).isEqualTo(first.out());
    assertThat(cli.trace()).isEqualTo(INSTALL);

    assertThat(cli.query("uninstall", "shop").get("status").asText()).isEqualTo("terminated");
    assertThat(cli.trace()).endsWith("web.stop", "web.delete", "db.stop", "db.delete");
    assertThat(cli.query("install", shop, cli.work(), "-i", "port=9").get("port").asInt())
        .isEqualTo(9);
    assertThat(cli.trace()).endsWith(INSTALL.toArray(String[]::new));
  }

  @Test
  void aWrongBlueprintOrInputStoresNothing() throws IOException {
    cli.run("install", shop, cli.work(), "-i", "port=eighty").exited(1);
    Path wrong = cli.blueprint("fan-in");
    CliFixture.edit(wrong, "target: hub", "target: hbu");
    cli.run("install", wrong).exited(1);
    cli.run("blueprints", "upload", wrong).exited(1);
    cli.assertNothingStored();

    cli.run("blueprints", "upload", shop, "-b", "good").succeeded();
    assertThat(cli.run("install", wrong).exited(1).err()).contains("did you mean 'hub'?");
    assertThat(cli.query("blueprints", "list").findValuesAsText("id")).containsExactly("good");
    assertThat(cli.query("deployments", "list")).isEmpty();
  }

  @Test
  void aFailureSaysWhatFailedAndHowToGoOnAndAFixedScriptIsAdopted() throws IOException {
    cli.write("web.start.fail", "no space left\n");

    CommandResult failed =
        cli.run(
                "install",
                shop,
                cli.work(),
                "-i",
                "label=it's",
                "-i",
                "db_password=hunter2",
                "--task-retries",
                "1",
                "--task-retry-interval",
                "0")
            .exited(1);

    assertThat(failed.out()).isEmpty();
    assertThat(failed.err()).doesNotContain("hunter2");
    assertThat(failed.err().substring(failed.err().indexOf("error: install of shop failed")))
        .containsPattern("start on web_\\w+: .*3")
        .containsOnlyOnce("no space left")
        .contains("orrery " + cli.where() + " install " + shop)
        .contains("-i 'label=it'\\''s' -i db_password=... --task-retries 1");
    assertThat(cli.trace()).endsWith("web.preconfigure", "web.start", "web.start");

    CliFixture.edit(shop.resolveSibling("step.sh"), "exit 3", "true");
    cli.run("install", shop, cli.work(), "-i", "label=it's", "-i", "db_password=hunter2")
        .succeeded();
    assertThat(cli.trace()).containsOnlyOnce("db.create").endsWith("web.establish");
  }

  @Test
  void settingsComeFromTheInstallationThenFromTheUsersFile() throws IOException {
    cli.write("db.create.fail", "");
    Path quick = cli.write("quick.conf", "orrery.operations.retry-interval = 0s");

    cli.run("install", shop, cli.work(), "--config", quick).exited(1);

    assertThat(cli.trace()).isEqualTo(Collections.nCopies(6, "db.create"));
    Path broken = cli.write("broken.conf", "orrery {");
    assertThat(cli.run("resume", "--config", broken).exited(1).err()).contains("broken.conf");
    Path mistyped = cli.write("mistyped.conf", "orrery.operations.retrys = 1");
    assertThat(cli.run("resume", "--config", mistyped).exited(1).err()).contains("retrys");
  }

  @Test
  void aFailingUninstallCanIgnoreFailures() throws IOException {
    cli.run("install", shop, cli.work()).succeeded();
    cli.write("web.stop.fail", "");

    assertThat(cli.run("uninstall", "shop", "--task-retries", "0").exited(1).err())
        .contains("stop on web_");
    cli.run("uninstall", "shop", "-p", "ignore_failure=true").succeeded();

    assertThat(cli.query("node-instances", "list").findValuesAsText("state"))
        .containsOnly("deleted");
  }

  @Test
  void aTerminalGetsCountsAndNoEscapeSequenceOfAScript() throws IOException {
    cli.terminal = true;
    cli.write("web.start.fail", "\033]0;title\007\033[31mred\033[0m\n");

    CommandResult failed = cli.run("install", shop, cli.work(), "--task-retries", "0").exited(1);

    assertThat(failed.err()).contains("1 starting, 1 started", "\\u001b]0;title\\u0007red");
    assertThat(failed.err().replaceAll("\033\\[(\\?7[lh]|\\d+A|J)", ""))
        .doesNotContain("\033", "\007");
    assertThat(cli.run("events", "list", "-d", "shop").out())
        .contains("red")
        .doesNotContain("\033");
  }
}
