package dev.orrery.app.cli.audit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.api.Digest;
import dev.orrery.app.fixture.AlsoThroughServer;
import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.CommandResult;
import dev.orrery.app.fixture.OrreryProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Audits one installed and uninstalled shop. Each test has a copy of its data folder. */
@AlsoThroughServer
class AuditTest {
  private static final String DB = "persistence_id LIKE '%/db_%'";

  @TempDir static Path original;
  private CliFixture cli;

  @BeforeAll
  static void install() throws IOException {
    CliFixture first = new CliFixture(original);
    first.run("install", first.blueprint("shop"), first.work()).succeeded();
    first.run("uninstall", "shop").succeeded();
    AlsoThroughServer.ServerCloser.closeServers();
  }

  @BeforeEach
  void copy(@TempDir Path folder) throws IOException {
    cli = new CliFixture(folder);
    Files.createDirectory(cli.data);
    for (String name : List.of("journal.mv.db", "journal.lock")) {
      Files.copy(new CliFixture(original).data.resolve(name), cli.data.resolve(name));
    }
  }

  @Test
  void showsTheHistoryAndAnyStateInIt() {
    JsonNode ends = cli.query("audit", "shop", "--type", "execution-ended");
    assertThat(ends).hasSize(2);
    assertThat(ends.get(0).get("requested_by").asText()).isEqualTo(System.getProperty("user.name"));
    for (String field : List.of("position", "time")) {
      JsonNode state = cli.query("audit", "state", "shop", "--at", ends.get(0).get(field).asText());
      assertThat(state.get("node_instances").findValuesAsText("state"))
          .containsExactly("started", "started");
    }
    assertThat(cli.query("audit", "state", "shop").get("node_instances"))
        .isEqualTo(cli.journaledInstancesOf("shop"));
    assertThat(
            cli.run("audit", "diff", "shop", "first", ends.get(0).get("position"))
                .succeeded()
                .out())
        .contains(
            "state: uninitialized -> started", "property start: (none) -> ", "output db: null -> ");
    assertThat(cli.run("audit", "why", "shop", "db", "start").succeeded().out())
        .contains("start on db_", "attempt 1, in install by ");
    assertThat(
            cli.run("audit", "shop", "-e", ends.get(1).get("execution_id").asText(), "-n", "db")
                .succeeded()
                .out())
        .contains("stop on db_", "deleted (set by ")
        .doesNotContain("create on", "stop on web_");
    assertThat(cli.query("audit", "shop", "--until", "2001-01-01")).isEmpty();
  }

  @Test
  void theWholeStoresDigestOutlastsAPurge() {
    String digest = cli.query("audit", "verify", "--all").get("digest").asText();
    cli.run("deployments", "delete", "shop").succeeded();
    cli.run("deployments", "purge", "shop").succeeded();

    assertThat(cli.run("audit", "verify", "--all", "--expect", digest).succeeded().out())
        .contains("0 deployments", "is unchanged");
    CommandResult other = cli.run("audit", "verify", "--all", "--expect", "0".repeat(64));
    assertThat(other.status()).isEqualTo(1);
    assertThat(other.err()).contains("never had the expected digest");
    assertThat(cli.run("audit", "verify", "shop", "--all").status()).isEqualTo(2);
  }

  @Test
  void aFollowerPrintsWhatIsStoredAndThenWhatHappens() throws Exception {
    try (OrreryProcess follower = cli.start("events", "follow", "--after", 0, "--json")) {
      follower.runUntil(() -> follower.out().contains("uninstall succeeded"));
      cli.run("deployments", "delete", "shop").succeeded();
      follower.runUntil(() -> follower.out().contains("deployment-deleted"));

      assertThat(follower.out()).containsOnlyOnce("\"install succeeded");
    }
  }

  @Test
  void anExportAnswersAlikeWithNoDataFolder() throws IOException {
    cli.run("deployments", "delete", "shop").succeeded();
    Path export = export();
    Files.writeString(export, "\uFEFF" + Files.readString(export).replace("\n", "\r\n") + "\r\n");
    CliFixture elsewhere = new CliFixture(cli.folder.resolve("elsewhere"));
    for (String command :
        List.of("ID", "state ID", "diff ID first latest", "why ID db start", "verify ID")) {
      assertThat(elsewhere.query(audit(command, export)))
          .isNotEmpty()
          .isEqualTo(cli.query(audit(command, "shop")));
    }
    elsewhere.assertNothingStored();
  }

  @Test
  @Tag("own-folder")
  void changesNothingInTheDataFolder() throws IOException {
    byte[] before = Files.readAllBytes(cli.data.resolve("journal.lock"));
    JsonNode verified = cli.query("audit", "verify", "shop");
    export();
    assertThat(cli.query("audit", "verify", "shop")).isEqualTo(verified);
    assertThat(cli.data.resolve("journal.lock")).hasBinaryContent(before);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "nothing | there is no deployment 'nothing'",
        "./nothing.jsonl | there is no file",
        "pom.xml | is not an audit export",
        "state ID --at 99999 | position 99999 is out of range",
        "state ID --at 0 | position 0 is out of range",
        "state ID --at 2001-01-01 | begins at",
        "why ID nobody ip | no node instance 'nobody'",
        "ID -e none | no execution 'none'",
        "ID -t failure | no event type 'failure'",
        "verify ID --expect abc | 64 hexadecimal digits",
        "export ID no/such/folder.jsonl | there is no folder"
      })
  void namesWhatIsWrongWithAQuestion(String command, String error) {
    assertThat(cli.run(audit(command, "shop")).exited(1).err()).contains(error);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "UPDATE event_journal SET event_payload = STRINGTOUTF8(REPLACE(UTF8TOSTRING(event_payload), 'Z', '+01:00')) WHERE ROW | changed since",
        "UPDATE event_journal SET event_payload = X'7b' WHERE ROW | cannot be read",
        "DELETE FROM event_journal WHERE ROW | event 3: missing",
        "DELETE FROM event_journal WHERE DB | missing, though named by the seal",
        "UPDATE event_journal SET ordering = 9000 WHERE ROW | event 3: missing, or moved",
        "INSERT INTO event_journal SELECT 9000, deleted, persistence_id, NEXT, REST, deployment_key, TRUE, NULL FROM event_journal WHERE ROW | outside any execution",
        "INSERT INTO event_journal SELECT 9000, deleted, persistence_id, NEXT, REST, 'other', TRUE, NULL FROM event_journal WHERE ROW | under another deployment"
      })
  void namesTheStreamOfATamperedRow(String statement, String problem) throws SQLException {
    sql(
        statement
            .replace("NEXT", "(SELECT MAX(sequence_number) + 1 FROM event_journal WHERE DB)")
            .replace(
                "REST",
                "writer, write_timestamp, adapter_manifest, event_payload, event_ser_id, event_ser_manifest, NULL, NULL, NULL")
            .replace("ROW", "DB AND sequence_number = 3")
            .replace("DB", DB));
    assertThat(cli.run("audit", "verify", "shop").exited(1).err()).contains("/db_", problem);
    assertThat(
            cli.run("audit", "verify", "shop", "--json")
                .exited(1)
                .json()
                .at("/fault/stream")
                .asText())
        .contains("/db_");
  }

  @Test
  void refusesWordsThatItWouldHaveToIgnore() {
    assertThat(cli.run("audit", "verfy", "shop").exited(2).err())
        .contains("unknown command 'verfy'");
    assertThat(cli.run("audit", "-n", "db", "state", "shop").exited(2).err()).contains("no filter");
  }

  @Test
  void anExportReplacesOnlyAnEarlierExport() throws IOException {
    assertThat(export()).isEqualTo(export());
    Path notes = cli.write("notes.txt", "mine");
    assertThat(cli.run("audit", "export", "shop", notes).exited(1).err())
        .contains("no earlier export");
    assertThat(notes).hasContent("mine");
  }

  @Test
  void anUnreadableEventStopsEveryReplay() throws SQLException {
    sql(
        "UPDATE event_journal SET event_ser_manifest = 'unheard-of' WHERE sequence_number = 3 AND "
            + DB);
    for (String command : List.of("ID", "state ID", "diff ID first latest", "why ID db start")) {
      assertThat(cli.run(audit(command, "shop")).exited(1).err())
          .contains("/db_", "event 3", "'unheard-of'");
    }
  }

  @Test
  void catchesAChangedScript() throws SQLException, IOException {
    Digest script = Digest.of(Files.readAllBytes(original.resolve("shop/step.sh")));
    sql("UPDATE blob_parts SET deflated = X'789c030000000001' WHERE digest = '" + script + "'");
    assertThat(cli.run("audit", "verify", "shop").exited(1).err())
        .contains(script + " is missing or changed");
  }

  @Test
  void aRemovedTailIsCaughtByAKeptDigest() throws SQLException {
    JsonNode seals = cli.query("audit", "shop", "-t", "sealed");
    String kept = cli.query("audit", "verify", "shop").get("digest").asText();
    cli.run("audit", "verify", "shop", "--expect", kept).succeeded();
    sql("DELETE FROM event_journal WHERE ordering > " + seals.get(1).get("position"));
    cli.run("audit", "verify", "shop", "--expect", seals.get(0).at("/payload/digest").asText())
        .succeeded();
    for (Object subject : List.of("shop", export())) {
      assertThat(cli.run("audit", "verify", subject, "--expect", kept).exited(1).err())
          .contains("cut short");
    }
  }

  @Test
  @Tag("own-folder")
  void catchesEachTamperedLineOfAnExport() throws IOException {
    Path export = export();
    List<String> lines = Files.readAllLines(export);
    List<BiConsumer<List<String>, Integer>> edits =
        List.of(
            (all, at) -> all.set(at, all.get(at).replaceFirst("[0-9](?=[^0-9]*$)", "$0$0")),
            (all, at) -> all.remove((int) at),
            (all, at) -> all.add(at, all.get(at)),
            (all, at) -> Collections.swap(all, at, (at + 1) % all.size()));
    for (int at = 0; at < lines.size(); at++) {
      for (BiConsumer<List<String>, Integer> edit : edits) {
        List<String> tampered = new ArrayList<>(lines);
        edit.accept(tampered, at);
        Files.write(export, tampered);
        assertThat(cli.run("audit", "verify", export).exited(1).err()).startsWith("error: ");
      }
    }
    Files.writeString(export, String.join("\n", lines.subList(0, lines.size() - 1)) + "\n{\"is\":");
    assertThat(cli.run("audit", "state", export).exited(1).err())
        .contains("damaged at line " + lines.size());
  }

  private Path export() {
    Path file = cli.folder.resolve("shop.jsonl");
    cli.run("audit", "export", "shop", file).succeeded();
    return file;
  }

  private static Object[] audit(String command, Object subject) {
    return Stream.of(("audit " + command).split(" "))
        .map(word -> word.equals("ID") ? subject : word)
        .toArray();
  }

  private void sql(String statement) throws SQLException {
    String url = "jdbc:h2:file:orrery:" + cli.data.resolve("journal") + ";DATABASE_TO_UPPER=FALSE";
    try (Connection connection = DriverManager.getConnection(url);
        Statement sql = connection.createStatement()) {
      assertThat(sql.executeUpdate(statement)).isPositive();
    }
  }
}
