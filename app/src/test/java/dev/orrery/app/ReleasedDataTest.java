package dev.orrery.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.ExampleDatabase;
import dev.orrery.app.fixture.RequiredTools;
import dev.orrery.app.server.ApiClient;
import dev.orrery.app.server.ServerFixture;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What each release stored, as {@code released/record} kept it. */
class ReleasedDataTest {
  private static final Path RELEASED = Path.of("src/test/resources/released");

  private CliFixture cli;

  @BeforeEach
  void setUp(@TempDir Path folder) throws IOException {
    cli = new CliFixture(folder);
    cli.configure("");
  }

  static List<Path> folders() throws IOException {
    return having("data/journal.mv.db");
  }

  static List<Path> backups() throws IOException {
    return having("backup");
  }

  static List<Path> dumps() throws IOException {
    return having("postgres.sql.gz");
  }

  static List<Path> tokens() throws IOException {
    return folders().stream().filter(ReleasedDataTest::hasPython).toList();
  }

  private static List<Path> having(String file) throws IOException {
    try (Stream<Path> folders = Files.list(RELEASED)) {
      return folders.filter(each -> Files.exists(each.resolve(file))).sorted().toList();
    }
  }

  private static boolean hasPython(Path release) {
    return Files.exists(release.resolve("token"));
  }

  @ParameterizedTest
  @MethodSource("folders")
  void itsDataFolderAnswersAsItDidAndCarriesOn(Path release) throws Exception {
    copy(release, "journal.mv.db", "journal.lock", "orrery.key");

    assertSameAnswers(release);
    assertCarriesOn(release);
  }

  @ParameterizedTest
  @MethodSource("backups")
  void itsBackupIsRestored(Path release) throws Exception {
    cli.run("restore", release.resolve("backup")).succeeded();
    copy(release, "orrery.key");

    assertSameAnswers(release);
    assertCarriesOn(release);
  }

  @ParameterizedTest
  @MethodSource("folders")
  void itsExportVerifiesAndTellsWhatItsDataFolderDoes(Path release) throws IOException {
    Path export = release.resolve("database.export");
    JsonNode verified = cli.query("audit", "verify", export);
    JsonNode state = cli.query("audit", "state", export);

    copy(release, "journal.mv.db", "journal.lock", "orrery.key");

    assertThat(verified).isEqualTo(cli.query("audit", "verify", "database"));
    assertThat(state).isEqualTo(cli.query("audit", "state", "database"));
  }

  @ParameterizedTest
  @MethodSource("tokens")
  void itsTokenStillOpensTheServer(Path release) throws IOException {
    copy(release, "journal.mv.db", "journal.lock", "orrery.key");
    String token = Files.readString(release.resolve("token")).strip();

    try (ServerFixture server = new ServerFixture(cli.data, "orrery.python.program = false")) {
      ApiClient client = new ApiClient(server.address(), Map.of("Authentication-Token", token));
      assertThat(client.get("tokens").at("/items/0/username").asText()).isEqualTo("admin");
    }
  }

  @ParameterizedTest
  @MethodSource("dumps")
  void itsPostgresStoreAnswersAsItDidAndCarriesOn(Path release) throws Exception {
    copy(release, "orrery.key");
    try (ExampleDatabase database = new ExampleDatabase(cli.folder);
        InputStream dump =
            new GZIPInputStream(Files.newInputStream(release.resolve("postgres.sql.gz")))) {
      database.run(new String(dump.readAllBytes(), UTF_8));
      cli.environment.putAll(database.variables());
      cli.environment.put("ORRERY_KEY_FILE", cli.data.resolve("orrery.key").toString());

      assertSameAnswers(release);
      assertCarriesOn(release);
    }
  }

  private void copy(Path release, String... names) throws IOException {
    Files.createDirectories(cli.data);
    for (String name : names) {
      Path copy = Files.copy(release.resolve("data").resolve(name), cli.data.resolve(name));
      Files.setPosixFilePermissions(copy, PosixFilePermissions.fromString("rw-------"));
    }
  }

  private void assertSameAnswers(Path release) throws IOException {
    for (String line : Files.readAllLines(release.resolve("answers.jsonl"))) {
      JsonNode recorded = new ObjectMapper().readTree(line);
      String command = recorded.get("command").asText();
      assertHolds(cli.query((Object[]) command.split(" ", -1)), recorded.get("answer"), command);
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

  private void assertCarriesOn(Path release) throws Exception {
    if (hasPython(release)) {
      RequiredTools.assumeInstalled("python3");
    }
    assertThat(cli.query("resume").findValuesAsText("status"))
        .hasSize(hasPython(release) ? 2 : 1)
        .containsOnly("terminated");
    if (hasPython(release)) {
      cli.run("uninstall", "python").succeeded();
      cli.run("audit", "verify", "python").succeeded();
      assertThat(cli.propertiesOf("python", "counter").get("steps"))
          .map(JsonNode::asText)
          .containsExactly(
              "create: done", "first: größer", "second: 2", "third: done", "delete: done");
    }
    cli.run(
            "executions",
            "resume",
            cli.query("executions", "list", "-d", "failed").at("/0/id").asText())
        .succeeded();
    cli.run("deployments", "update", "database", "-i", "size=3").succeeded();
    assertThat(cli.query("deployments", "outputs", "web").get("size").asInt()).isEqualTo(3);

    JsonNode revisions = cli.query("deployments", "history", "database");
    assertThat(revisions.findValuesAsText("outcome"))
        .hasSizeGreaterThan(1)
        .containsOnly("succeeded");
    assertThat(revisions.get(revisions.size() - 1).get("changes"))
        .map(JsonNode::asText)
        .containsExactly("input size");
    String digest = cli.query("audit", "verify", "--all").get("digest").asText();
    for (String id : List.of("interrupted", "failed", "web", "database")) {
      cli.run("uninstall", id).succeeded();
      cli.run("audit", "verify", id).succeeded();
    }
    cli.run("audit", "verify", "--all", "--expect", digest).succeeded();
    assertThat(cli.propertiesOf("database", "database").get("delete").asText())
        .isEqualTo("the-owner:the-password");
  }
}
