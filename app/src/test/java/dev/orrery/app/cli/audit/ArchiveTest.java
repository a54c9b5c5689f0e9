package dev.orrery.app.cli.audit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.api.Digest;
import dev.orrery.app.fixture.AlsoThroughServer;
import dev.orrery.app.fixture.CliFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@AlsoThroughServer
class ArchiveTest {
  private CliFixture cli;
  private Path first;
  private Path second;

  @BeforeEach
  void install(@TempDir Path folder) throws IOException {
    cli = new CliFixture(folder);
    first = folder.resolve("first.jsonl");
    second = folder.resolve("second.jsonl");
    Path blueprint = cli.blueprint("shop");
    Path script = blueprint.resolveSibling("step.sh");
    Files.writeString(script, Files.readString(script) + "\nctx logger info 'a line of the log'\n");
    cli.run("install", blueprint, cli.work()).succeeded();
  }

  @Test
  void theDeploymentLivesOnAndItsPartsVerifyTogether() throws IOException {
    JsonNode instances = cli.query("node-instances", "list", "-d", "shop");
    JsonNode events = cli.query("audit", "shop");
    String seal = cli.query("audit", "verify", "shop").get("digest").asText();
    String install = cli.query("executions", "list").get(0).get("id").asText();

    JsonNode made = cli.query("audit", "archive", "shop", first);

    assertThat(made.get("events").asInt()).isEqualTo(events.size());
    assertThat(made.get("sha256").asText()).isEqualTo(Digest.of(Files.readAllBytes(first)).hex());
    assertThat(Files.readString(first)).contains("\"is\":\"log\"", "\"is\":\"file\"");
    assertThat(cli.query("audit", first)).isEqualTo(events);
    assertThat(cli.query("audit", "shop"))
        .map(each -> each.get("type").asText())
        .containsExactly("history-archived", "sealed");
    assertThat(cli.query("node-instances", "list", "-d", "shop")).isEqualTo(instances);
    assertThat(cli.query("audit", "state", "shop").get("node_instances"))
        .isEqualTo(cli.journaledInstancesOf("shop"));
    assertThat(
            cli.run("audit", "state", "shop", "--at", events.get(3).get("position"))
                .exited(1)
                .err())
        .contains("out of range", "first.jsonl");
    assertThat(cli.run("events", "list", "-e", install).exited(1).err())
        .contains("archived", "first.jsonl");
    assertThat(cli.run("audit", "why", "shop", "db", "start", "--archive", first).succeeded().out())
        .contains("start on db_");
    cli.run("audit", "verify", "shop", "--expect", seal).succeeded();
    cli.run("audit", "report", "shop", cli.folder.resolve("report.html")).succeeded();

    cli.run("uninstall", "shop").succeeded();
    cli.run("audit", "archive", "shop", second).succeeded();
    cli.run("executions", "start", "install", "-d", "shop").succeeded();

    cli.run("audit", "verify", "--all").succeeded();
    Path rest = cli.folder.resolve("rest.jsonl");
    cli.run("audit", "export", "shop", rest).succeeded();
    for (Object part : new Object[] {"shop", rest, first, second}) {
      cli.run("audit", "verify", part).succeeded();
    }
    for (Object end : new Object[] {"shop", rest}) {
      assertThat(cli.run("audit", "verify", end, "--expect", seal).exited(1).err())
          .contains("second.jsonl");
      cli.run("audit", "verify", end, "--expect", seal, "--archive", first, "--archive", second)
          .succeeded();
    }
    assertThat(cli.run("audit", "verify", "shop", "--archive", first).exited(1).err())
        .contains("is not the archive", "second.jsonl");
    cli.run("uninstall", "shop").succeeded();
    cli.run("deployments", "delete", "shop").succeeded();
    cli.run("deployments", "purge", "shop").succeeded();
    cli.run("audit", "verify", "--all").succeeded();
  }

  @Test
  void anArchiveReplacesNoFileAndNoExportReplacesIt() throws IOException {
    assertThat(cli.query("audit", "archive", "shop", first, "--keep-days", 1).get("events").asInt())
        .isZero();
    assertThat(first).doesNotExist();
    Path notes = cli.write("notes.txt", "mine");
    JsonNode events = cli.query("audit", "shop");
    assertThat(cli.run("audit", "archive", "shop", notes).exited(1).err())
        .contains("replaces no file");
    cli.run("audit", "archive", "shop", cli.folder.resolve("no/such")).exited(1);
    assertThat(notes).hasContent("mine");
    assertThat(cli.query("audit", "shop")).isEqualTo(events);

    cli.run("audit", "archive", "shop", first).succeeded();
    byte[] archived = Files.readAllBytes(first);
    assertThat(cli.run("audit", "archive", "shop", first).exited(1).err()).contains("complete");
    assertThat(cli.run("audit", "export", "shop", first).exited(1).err()).contains("only copy");
    assertThat(first).hasBinaryContent(archived);
  }

  @Test
  void aLaterExportStillHasTheRevisionThatMadeAnInstance() throws IOException {
    Path blueprint = cli.folder.resolve("shop/blueprint.yaml");
    CliFixture.edit(blueprint.resolveSibling("step.sh"), "a line of the log", "another line");
    cli.run("deployments", "update", "shop", blueprint, "--skip-reinstall").succeeded();
    cli.run("executions", "start", "stop", "-d", "shop").succeeded();
    cli.run("audit", "archive", "shop", first).succeeded();
    cli.run("uninstall", "shop").succeeded();

    cli.run("audit", "archive", "shop", second).succeeded();

    assertThat(Files.readString(second)).contains("made_under");
    assertThat(cli.query("audit", "inputs", second)).isNotEmpty();
  }
}
