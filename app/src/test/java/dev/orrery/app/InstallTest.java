package dev.orrery.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@BothWays
class InstallTest {
  private static final List<String> INSTALL =
      List.of(
          "db.create", "db.start", "web.create", "web.preconfigure", "web.start", "web.establish");

  private Desk desk;
  private Path shop;

  @BeforeEach
  void setUp(@TempDir Path folder) throws IOException {
    desk = new Desk(folder);
    shop = desk.blueprint("shop");
  }

  @Test
  void installsOnceAndAgainOnlyAfterAnUninstall() {
    Outcome first = desk.run("install", shop, desk.work(), "-i", "port=8080").succeeded();
    assertThat(first.out()).isEqualTo("port: 8080\nsecure: true\nlabel: plain\ndb: ran\n");
    assertThat(first.err()).containsPattern("create on db_\\w+").doesNotContain("\033");

    Outcome second = desk.run("install", shop, desk.work(), "-i", "port=8080").succeeded();
    assertThat(second.out()).isEqualTo(first.out());
    assertThat(desk.trace()).isEqualTo(INSTALL);

    assertThat(desk.query("uninstall", "shop").get("status").asText()).isEqualTo("terminated");
    assertThat(desk.trace()).endsWith("web.stop", "web.delete", "db.stop", "db.delete");
    assertThat(desk.query("install", shop, desk.work(), "-i", "port=9").get("port").asInt())
        .isEqualTo(9);
    assertThat(desk.trace()).endsWith(INSTALL.toArray(String[]::new));
  }

  @Test
  void aWrongBlueprintOrInputStoresNothing() throws IOException {
    desk.run("install", shop, desk.work(), "-i", "port=eighty").exited(1);
    Path wrong = desk.blueprint("fan-in");
    Desk.edit(wrong, "target: hub", "target: hbu");
    desk.run("install", wrong).exited(1);
    desk.run("blueprints", "upload", wrong).exited(1);
    desk.assertNothingStored();

    desk.run("blueprints", "upload", shop, "-b", "good").succeeded();
    assertThat(desk.run("install", wrong).exited(1).err()).contains("did you mean 'hub'?");
    assertThat(desk.query("blueprints", "list").findValuesAsText("id")).containsExactly("good");
    assertThat(desk.query("deployments", "list")).isEmpty();
  }

  @Test
  void aFailureSaysWhatFailedAndHowToGoOnAndAFixedScriptIsAdopted() throws IOException {
    desk.write("web.start.fail", "no space left\n");

    Outcome failed =
        desk.run(
                "install",
                shop,
                desk.work(),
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
        .contains("orrery " + desk.where() + " install " + shop)
        .contains("-i 'label=it'\\''s' -i db_password=... --task-retries 1");
    assertThat(desk.trace()).endsWith("web.preconfigure", "web.start", "web.start");

    Desk.edit(shop.resolveSibling("step.sh"), "exit 3", "true");
    desk.run("install", shop, desk.work(), "-i", "label=it's", "-i", "db_password=hunter2")
        .succeeded();
    assertThat(desk.trace()).containsOnlyOnce("db.create").endsWith("web.establish");
  }

  @Test
  void settingsComeFromTheInstallationThenFromTheUsersFile() throws IOException {
    desk.write("db.create.fail", "");
    Path quick = desk.write("quick.conf", "orrery.operations.retry-interval = 0s");

    desk.run("install", shop, desk.work(), "--config", quick).exited(1);

    assertThat(desk.trace()).isEqualTo(Collections.nCopies(6, "db.create"));
    Path broken = desk.write("broken.conf", "orrery {");
    assertThat(desk.run("resume", "--config", broken).exited(1).err()).contains("broken.conf");
    Path mistyped = desk.write("mistyped.conf", "orrery.operations.retrys = 1");
    assertThat(desk.run("resume", "--config", mistyped).exited(1).err()).contains("retrys");
  }

  @Test
  void aFailingUninstallCanIgnoreFailures() throws IOException {
    desk.run("install", shop, desk.work()).succeeded();
    desk.write("web.stop.fail", "");

    assertThat(desk.run("uninstall", "shop", "--task-retries", "0").exited(1).err())
        .contains("stop on web_");
    desk.run("uninstall", "shop", "-p", "ignore_failure=true").succeeded();

    assertThat(desk.query("node-instances", "list").findValuesAsText("state"))
        .containsOnly("deleted");
  }

  @Test
  void aTerminalGetsCountsAndNoEscapeSequenceOfAScript() throws IOException {
    desk.terminal = true;
    desk.write("web.start.fail", "\033]0;title\007\033[31mred\033[0m\n");

    Outcome failed = desk.run("install", shop, desk.work(), "--task-retries", "0").exited(1);

    assertThat(failed.err()).contains("1 starting, 1 started", "\\u001b]0;title\\u0007red");
    assertThat(failed.err().replaceAll("\033\\[(\\?7[lh]|\\d+A|J)", ""))
        .doesNotContain("\033", "\007");
    assertThat(desk.run("events", "list", "-d", "shop").out())
        .contains("red")
        .doesNotContain("\033");
  }
}
