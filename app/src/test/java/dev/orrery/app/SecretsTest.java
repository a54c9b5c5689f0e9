package dev.orrery.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import java.util.zip.InflaterInputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@BothWays
class SecretsTest {
  private static final String PASSWORD = "pa55\"word-of-the-input";
  private static final String SECRET = "first-line-of-the-key\nsecond-line-of-the-key\n";
  private static final List<String> NEVER_SEEN =
      List.of("word-of-the-input", "line-of-the-key", "token-of-a-kwarg");

  private static final String BLUEPRINT =
      """
      tosca_definitions_version: cloudify_dsl_1_5
      imports: [cloudify/types/types.yaml]
      inputs:
        work: {}
        password: {type: string}
      node_templates:
        app:
          type: cloudify.nodes.Root
          interfaces:
            cloudify.interfaces.lifecycle:
              create:
                implementation: careless.sh
                inputs:
                  work: {get_input: work}
                  key: {get_secret: ssh_key}
                  settings: {url: {concat: ["db://me:", {get_input: password}, "@host"]}}
              start:
                implementation: later.sh
                inputs: {work: {get_input: work}, token: none}
      outputs:
        url: {value: {get_attribute: [app, settings, url]}}
        loud: {value: {string_upper: {get_input: password}}}
      """;

  private Desk desk;
  private Path blueprint;
  private final StringBuilder shown = new StringBuilder();

  @BeforeEach
  void setUp(@TempDir Path folder) throws IOException {
    desk = new Desk(folder);
    blueprint = desk.write("app/blueprint.yaml", BLUEPRINT);
    desk.write(
        "app/careless.sh",
        """
        #!/bin/sh
        printf %s "$key" | tee "$work/key"
        echo "settings: $settings" >&2
        ctx instance runtime-properties settings "@$settings"
        ctx instance runtime-properties note "the key is $key"
        ctx instance runtime-properties port @8080
        ctx returns "$key"
        """);
    desk.write(
        "app/later.sh",
        """
        #!/bin/sh
        cat "$work/key"
        echo "token: $token"
        [ "$token" = none ] || ctx abort-operation "bad token $token"
        ctx instance runtime-properties settings.url >"$work/url"
        """);
  }

  private Outcome install() {
    return desk.run("install", blueprint, desk.work(), "-i", "password=" + PASSWORD, "--json");
  }

  private void storeSecret() throws IOException {
    desk.run("secrets", "create", "ssh_key", "-f", desk.write("given", SECRET)).succeeded();
  }

  private void show(Object... command) {
    Outcome outcome = desk.run(command);
    assertThat(outcome.err()).doesNotContain("unexpected", "unknown");
    shown.append(outcome.out()).append(outcome.err());
  }

  @Test
  void aSecretAndAPasswordReachTheScriptAndStandNowhereInClear() throws Exception {
    storeSecret();
    Outcome installed = install().succeeded();
    shown.append(installed.err());
    show(
        "executions",
        "start",
        "execute_operation",
        "-d",
        "app",
        "-p",
        "operation=start",
        "-p",
        "allow_kwargs_override=true",
        "-p",
        "operation_kwargs={token: token-of-a-kwarg}");
    show("deployments", "update", "app", "-i", "password=new-word-of-the-input", "--preview");
    show(
        "deployments",
        "update",
        "app",
        "-i",
        "password=new-word-of-the-input",
        "--preview",
        "--json");
    show("executions", "start", "reinstall", "-d", "app", "--dry-run");
    for (String command :
        List.of(
            "events list -d app",
            "audit app",
            "audit state app",
            "audit why app app note",
            "executions list",
            "deployments get app",
            "secrets list")) {
      show((Object[]) command.split(" ", -1));
      show((Object[]) (command + " --json").split(" ", -1));
    }
    desk.run("audit", "export", "app", desk.data.resolve("export")).succeeded();
    desk.run("audit", "report", "app", desk.data.resolve("report.html")).succeeded();

    assertThat(desk.folder.resolve("key")).hasContent(SECRET);
    assertThat(desk.folder.resolve("url")).hasContent("db://me:" + PASSWORD + "@host");
    assertThat(installed.json().get("url").asText()).contains(PASSWORD);
    assertThat(desk.query("node-instances", "list").at("/0/runtime_properties/note").asText())
        .contains(SECRET);
    assertThat(
            desk.query("audit", "state", "app")
                .at("/node_instances/0/runtime_properties/port")
                .asInt())
        .isEqualTo(8080);
    assertThat(shown).contains("bad token ********");
    assertThat((shown + everythingStored()).toLowerCase(Locale.ROOT))
        .contains("db://me:")
        .doesNotContain(NEVER_SEEN);
  }

  /** Every file as it is, and the database's compressed content inflated. */
  private String everythingStored() throws IOException, SQLException {
    StringBuilder all = new StringBuilder();
    try (Stream<Path> files = Files.walk(desk.data)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        all.append(Files.readString(file, StandardCharsets.ISO_8859_1));
      }
    }
    String url = "jdbc:h2:file:orrery:" + desk.data.resolve("journal") + ";DATABASE_TO_UPPER=FALSE";
    try (Connection connection = DriverManager.getConnection(url);
        Statement query = connection.createStatement();
        ResultSet parts =
            query.executeQuery(
                "SELECT deflated FROM blob_parts UNION ALL SELECT deflated FROM snapshot_parts")) {
      while (parts.next()) {
        byte[] content =
            new InflaterInputStream(new ByteArrayInputStream(parts.getBytes(1))).readAllBytes();
        all.append(new String(content, StandardCharsets.UTF_8));
      }
    }
    return all.toString();
  }

  @Test
  void allMissingSecretsAreNamedBeforeAnythingRuns() throws IOException {
    Desk.edit(blueprint, "token: none", "token: {get_secret: api}");

    assertThat(install().exited(1).err()).contains("do not exist: api, ssh_key");
    assertThat(desk.query("executions", "list")).isEmpty();
  }

  @Test
  @Tag("own-folder")
  void aWrongOrMissingKeyIsNamedAndDamagesNothing() throws IOException {
    storeSecret();
    install().succeeded();
    Path keyFile = desk.data.resolve("orrery.key");
    Path old = Files.copy(keyFile, desk.folder.resolve("old.key"));
    String seal = desk.query("audit", "verify", "app").toString();
    desk.run("secrets", "rotate-key").succeeded();
    assertThat(Files.readAllLines(keyFile)).hasSize(2).endsWith(Files.readString(old).strip());

    desk.environment.put("ORRERY_KEY_FILE", old.toString());
    assertThat(desk.run("uninstall", "app").exited(1).err())
        .contains("old.key holds the wrong key");
    desk.environment.put("ORRERY_KEY_FILE", desk.folder.resolve("none.key").toString());
    assertThat(desk.run("secrets", "create", "other", "-s", "x").exited(1).err())
        .contains("none.key is missing");
    assertThat(desk.folder.resolve("none.key")).doesNotExist();
    assertThat(desk.query("audit", "verify", "app")).hasToString(seal);

    // In another order, and as an editor saves it.
    Files.writeString(
        old, "\uFEFF" + Files.readString(old).strip() + "\r\n" + Files.readString(keyFile));
    desk.environment.put("ORRERY_KEY_FILE", old.toString());
    assertThat(desk.query("secrets", "get", "ssh_key").get("value").asText()).isEqualTo(SECRET);
    assertThat(install().succeeded().json().get("url").asText()).contains(PASSWORD);
  }

  @Test
  @Tag("own-folder")
  void rotationsLeaveEarlierBackupsAndOtherStoresTheirKeys() throws IOException {
    Desk copy = new Desk(Files.createDirectory(desk.folder.resolve("copy")));
    copy.environment.put("ORRERY_KEY_FILE", desk.data.resolve("orrery.key").toString());
    storeSecret();
    desk.run("backup", desk.folder.resolve("backup")).succeeded();
    desk.run("secrets", "rotate-key").succeeded();
    copy.run("restore", desk.folder.resolve("backup")).succeeded();
    copy.run("secrets", "rotate-key").succeeded();
    copy.run("secrets", "rotate-key").succeeded();

    for (Desk each : List.of(desk, copy)) {
      assertThat(each.query("secrets", "get", "ssh_key").get("value").asText()).isEqualTo(SECRET);
    }
  }

  @Test
  void secretsAreCreatedReplacedAndDeleted() {
    desk.input = "typed\n";
    desk.run("secrets", "create", "one").succeeded();
    assertThat(desk.query("secrets", "get", "one").get("value").asText()).isEqualTo("typed");
    assertThat(desk.run("secrets", "create", "one", "-s", "2").exited(1).err())
        .contains("exists already");

    desk.run("secrets", "create", "one", "-s", "2", "--update-if-exists").succeeded();
    assertThat(desk.query("secrets", "get", "one").get("value").asText()).isEqualTo("2");

    desk.run("secrets", "delete", "one").succeeded();
    assertThat(desk.run("secrets", "update", "one", "-s", "3").exited(1).err())
        .contains("no secret 'one'");
    assertThat(desk.query("secrets", "list")).isEmpty();
  }
}
