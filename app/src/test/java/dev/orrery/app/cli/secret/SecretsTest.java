package dev.orrery.app.cli.secret;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.app.fixture.AlsoThroughServer;
import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.CommandResult;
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

@AlsoThroughServer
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

  private CliFixture cli;
  private Path blueprint;
  private final StringBuilder shown = new StringBuilder();

  @BeforeEach
  void setUp(@TempDir Path folder) throws IOException {
    cli = new CliFixture(folder);
    blueprint = cli.write("app/blueprint.yaml", BLUEPRINT);
    cli.write(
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
    cli.write(
        "app/later.sh",
        """
        #!/bin/sh
        cat "$work/key"
        echo "token: $token"
        [ "$token" = none ] || ctx abort-operation "bad token $token"
        ctx instance runtime-properties settings.url >"$work/url"
        """);
  }

  private CommandResult install() {
    return cli.run("install", blueprint, cli.work(), "-i", "password=" + PASSWORD, "--json");
  }

  private void storeSecret() throws IOException {
    cli.run("secrets", "create", "ssh_key", "-f", cli.write("given", SECRET)).succeeded();
  }

  private void show(Object... command) {
    CommandResult outcome = cli.run(command);
    assertThat(outcome.err()).doesNotContain("unexpected", "unknown");
    shown.append(outcome.out()).append(outcome.err());
  }

  @Test
  void aSecretAndAPasswordReachTheScriptAndStandNowhereInClear() throws Exception {
    storeSecret();
    CommandResult installed = install().succeeded();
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
    cli.run("audit", "export", "app", cli.data.resolve("export")).succeeded();
    cli.run("audit", "report", "app", cli.data.resolve("report.html")).succeeded();

    assertThat(cli.folder.resolve("key")).hasContent(SECRET);
    assertThat(cli.folder.resolve("url")).hasContent("db://me:" + PASSWORD + "@host");
    assertThat(installed.json().get("url").asText()).contains(PASSWORD);
    assertThat(cli.query("node-instances", "list").at("/0/runtime_properties/note").asText())
        .contains(SECRET);
    assertThat(
            cli.query("audit", "state", "app")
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
    try (Stream<Path> files = Files.walk(cli.data)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        all.append(Files.readString(file, StandardCharsets.ISO_8859_1));
      }
    }
    String url = "jdbc:h2:file:orrery:" + cli.data.resolve("journal") + ";DATABASE_TO_UPPER=FALSE";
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
    CliFixture.edit(blueprint, "token: none", "token: {get_secret: api}");

    assertThat(install().exited(1).err()).contains("do not exist: api, ssh_key");
    assertThat(cli.query("executions", "list")).isEmpty();
  }

  @Test
  @Tag("own-folder")
  void aWrongOrMissingKeyIsNamedAndDamagesNothing() throws IOException {
    storeSecret();
    install().succeeded();
    Path keyFile = cli.data.resolve("orrery.key");
    Path old = Files.copy(keyFile, cli.folder.resolve("old.key"));
    String seal = cli.query("audit", "verify", "app").toString();
    cli.run("secrets", "rotate-key").succeeded();
    assertThat(Files.readAllLines(keyFile)).hasSize(2).endsWith(Files.readString(old).strip());

    cli.environment.put("ORRERY_KEY_FILE", old.toString());
    assertThat(cli.run("uninstall", "app").exited(1).err()).contains("old.key holds the wrong key");
    cli.environment.put("ORRERY_KEY_FILE", cli.folder.resolve("none.key").toString());
    assertThat(cli.run("secrets", "create", "other", "-s", "x").exited(1).err())
        .contains("none.key is missing");
    assertThat(cli.folder.resolve("none.key")).doesNotExist();
    assertThat(cli.query("audit", "verify", "app")).hasToString(seal);

    // In another order, and as an editor saves it.
    Files.writeString(
        old, "\uFEFF" + Files.readString(old).strip() + "\r\n" + Files.readString(keyFile));
    cli.environment.put("ORRERY_KEY_FILE", old.toString());
    assertThat(cli.query("secrets", "get", "ssh_key").get("value").asText()).isEqualTo(SECRET);
    assertThat(install().succeeded().json().get("url").asText()).contains(PASSWORD);
  }

  @Test
  @Tag("own-folder")
  void rotationsLeaveEarlierBackupsAndOtherStoresTheirKeys() throws IOException {
    CliFixture copy = new CliFixture(Files.createDirectory(cli.folder.resolve("copy")));
    copy.environment.put("ORRERY_KEY_FILE", cli.data.resolve("orrery.key").toString());
    storeSecret();
    cli.run("backup", cli.folder.resolve("backup")).succeeded();
    cli.run("secrets", "rotate-key").succeeded();
    copy.run("restore", cli.folder.resolve("backup")).succeeded();
    copy.run("secrets", "rotate-key").succeeded();
    copy.run("secrets", "rotate-key").succeeded();

    for (CliFixture each : List.of(cli, copy)) {
      assertThat(each.query("secrets", "get", "ssh_key").get("value").asText()).isEqualTo(SECRET);
    }
  }

  @Test
  void changingOrDeletingASecretNamesItsUsers() {
    cli.run("secrets", "create", "ssh_key", "-s", "first-key").succeeded();
    cli.run("install", blueprint, cli.work(), "-i", "password=a-password").succeeded();

    assertThat(cli.run("secrets", "update", "ssh_key", "-s", "second-key").out())
        .contains("used by app (app): 1 instance is stale");
    assertThat(cli.query("node-instances", "list").at("/0/stale_reason").asText())
        .isEqualTo("the secret ssh_key changed");
    assertThat(cli.run("secrets", "delete", "ssh_key").exited(1).err()).contains("app (app)");
    assertThat(
            cli.query("secrets", "delete", "ssh_key", "--force")
                .at("/users/0/deployment_id")
                .asText())
        .isEqualTo("app");
  }

  @Test
  void secretsAreCreatedReplacedAndDeleted() {
    cli.input = "typed\n";
    cli.run("secrets", "create", "one").succeeded();
    assertThat(cli.query("secrets", "get", "one").get("value").asText()).isEqualTo("typed");
    assertThat(cli.run("secrets", "create", "one", "-s", "2").exited(1).err())
        .contains("exists already");

    cli.run("secrets", "create", "one", "-s", "2", "--update-if-exists").succeeded();
    assertThat(cli.query("secrets", "get", "one").get("value").asText()).isEqualTo("2");

    cli.run("secrets", "delete", "one").succeeded();
    assertThat(cli.run("secrets", "update", "one", "-s", "3").exited(1).err())
        .contains("no secret 'one'");
    assertThat(cli.query("secrets", "list")).isEmpty();
  }
}
