package dev.orrery.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What each release stored, as {@code released/record} kept it. */
class ReleasedDataTest {
  private static final Path RELEASED = Path.of("src/test/resources/released");

  private Desk desk;

  @BeforeEach
  void setUp(@TempDir Path folder) {
    desk = new Desk(folder);
  }

  static List<Path> releases() throws IOException {
    try (Stream<Path> folders = Files.list(RELEASED)) {
      return folders.filter(each -> Files.exists(each.resolve("answers.jsonl"))).sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("releases")
  void itsDataFolderAnswersAsItDidAndCarriesOn(Path release) throws IOException {
    copy(release, "journal.mv.db", "journal.lock", "orrery.key");

    assertSameAnswers(release);
    assertCarriesOn();
  }

  @ParameterizedTest
  @MethodSource("releases")
  void itsBackupIsRestored(Path release) throws IOException {
    desk.run("restore", release.resolve("backup")).succeeded();
    copy(release, "orrery.key");

    assertSameAnswers(release);
    assertCarriesOn();
  }

  @ParameterizedTest
  @MethodSource("releases")
  void itsExportVerifiesAndTellsWhatItsDataFolderDoes(Path release) throws IOException {
    Path export = release.resolve("database.export");
    JsonNode verified = desk.query("audit", "verify", export);
    JsonNode state = desk.query("audit", "state", export);

    copy(release, "journal.mv.db", "journal.lock", "orrery.key");

    assertThat(verified).isEqualTo(desk.query("audit", "verify", "database"));
    assertThat(state).isEqualTo(desk.query("audit", "state", "database"));
  }

  private void copy(Path release, String... names) throws IOException {
    Files.createDirectories(desk.data);
    for (String name : names) {
      Path copy = Files.copy(release.resolve("data").resolve(name), desk.data.resolve(name));
      Files.setPosixFilePermissions(copy, PosixFilePermissions.fromString("rw-------"));
    }
  }

  private void assertSameAnswers(Path release) throws IOException {
    for (String line : Files.readAllLines(release.resolve("answers.jsonl"))) {
      JsonNode recorded = new ObjectMapper().readTree(line);
      String command = recorded.get("command").asText();
      assertHolds(desk.query((Object[]) command.split(" ", -1)), recorded.get("answer"), command);
    }
  }

  /** An object may have gained fields. */
  private static void assertHolds(JsonNode actual, JsonNode recorded, String where) {
    assertThat(actual.getNodeType()).as(where).isEqualTo(recorded.getNodeType());
    if (recorded.isObject()) {
      recorded.forEachEntry(
          (key, value) -> assertHolds(actual.path(key), value, where + "/" + key));
    } else if (recorded.isArray()) {
      assertThat(actual.size()).as(where).isEqualTo(recorded.size());
      for (int i = 0; i < recorded.size(); i++) {
        assertHolds(actual.get(i), recorded.get(i), where + "/" + i);
      }
    } else {
      assertThat(actual).as(where).isEqualTo(recorded);
    }
  }

  private void assertCarriesOn() {
    assertThat(desk.query("resume").findValuesAsText("status")).containsExactly("terminated");
    desk.run(
            "executions",
            "resume",
            desk.query("executions", "list", "-d", "failed").at("/0/id").asText())
        .succeeded();
    desk.run("deployments", "update", "database", "-i", "size=3").succeeded();
    assertThat(desk.query("deployments", "outputs", "web").get("size").asInt()).isEqualTo(3);

    for (String id : List.of("interrupted", "failed", "web", "database")) {
      desk.run("uninstall", id).succeeded();
      desk.run("audit", "verify", id).succeeded();
    }
    assertThat(desk.propertiesOf("database", "database").get("delete").asText())
        .isEqualTo("the-owner:the-password");
  }
}
