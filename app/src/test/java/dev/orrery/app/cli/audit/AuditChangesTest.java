package dev.orrery.app.cli.audit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.app.fixture.AlsoThroughServer;
import dev.orrery.app.fixture.CliFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an update changed, and what each attempt was given. Every credential begins with LEAK. */
@AlsoThroughServer
class AuditChangesTest {
  private static final String BLUEPRINT =
      """
      tosca_definitions_version: cloudify_dsl_1_5
      imports: [cloudify/types/types.yaml]
      inputs:
        size: {default: 1}
        code: {hidden: true, default: LEAK_default_1}
      node_types:
        App:
          derived_from: cloudify.nodes.Root
          properties: {port: {}, password: {}}
      node_templates:
        app:
          type: App
          instances: {deploy: 2}
          properties: {port: 8080, password: LEAK_property_1}
          interfaces:
            cloudify.interfaces.lifecycle:
              create: {implementation: create.sh, inputs: {greeting: hello, token: LEAK_input}}
              start:
                implementation: |
                  #!/bin/sh
                  export PGPASSWORD=LEAK_inline_1
                inputs:
                  address: {concat: ['port ', {get_attribute: [SELF, port]}]}
                  word: {get_secret: word}
      """;

  private static final String SCRIPT =
      """
      #!/bin/sh
      DB_PASSWORD=LEAK_script_1
      : mysql -pLEAK_property_1 --api-key LEAK_flag
      : "${ADMIN_TOKEN:-LEAK_fallback}" https://me:LEAK_url@example.com
      echo one
      """;

  private CliFixture cli;
  private Path blueprint;

  @BeforeEach
  void install(@TempDir Path folder) throws IOException {
    cli = new CliFixture(folder);
    cli.configure("orrery.sensitive-names = stripe");
    blueprint = cli.write("shop/blueprint.yaml", BLUEPRINT);
    cli.write("shop/create.sh", SCRIPT);
    cli.write("shop/old.txt", "gone\n");
    cli.run("secrets", "create", "word", "-s", "LEAK_secret").succeeded();
    cli.run("install", blueprint).succeeded();
  }

  /** Gives the position before the update. */
  private String update() throws IOException {
    String before = cli.query("audit", "state", "shop").get("position").asText();
    cli.write("shop/blueprint.yaml", BLUEPRINT.replace("8080", "9090").replace("_1}", "_2}"));
    cli.write("shop/create.sh", SCRIPT.replace("one", "'<b>two'").replace("_1", "_2"));
    cli.write(
        "shop/app.yaml",
        "name: shop\ncode: LEAK_hidden\npasswords:\n- LEAK_item\nsecret: |\n  LEAK_block\nlast: 1");
    cli.write("shop/token.txt", "LEAK_file");
    cli.write("shop/pay.env", "STRIPE=LEAK_named_by_a_setting");
    cli.write("shop/logo.png", "a\0b");
    cli.write("shop/large.txt", "0123456789abcde\n".repeat(3 * 768 * 64));
    cli.write("shop/empty", "");
    Files.delete(blueprint.resolveSibling("old.txt"));
    cli.run("deployments", "update", "shop", blueprint, "-i", "size=2").succeeded();
    return before;
  }

  @Test
  void aDiffAndAReportSayWhatAnUpdateChangedAndShowNoCredential() throws IOException {
    String before = update();
    assertThat(cli.run("audit", "diff", "shop", before).succeeded().out())
        .contains(
            "input size: 1 -> 2",
            "plan nodes.app.properties.port: 8080 -> 9090",
            "plan nodes.app.properties.password: \"********\" -> \"********\"",
            "file blueprint.yaml: changed (a blueprint's changes show as those of its plan)",
            "-DB_PASSWORD=********",
            "-echo one\n    +echo '<b>two'",
            "+name: shop",
            "+last: 1",
            "file old.txt: removed\n",
            "file empty: added\n",
            "file logo.png: added (it is binary)",
            "file large.txt: added (it is too large to compare)",
            "file token.txt: added (its name is that of a credential)")
        .doesNotContain("LEAK");
    assertThat(cli.query("audit", "diff", "shop", before).toString()).doesNotContain("LEAK");
    assertThat(cli.query("audit", "diff", "shop", "latest")).isEmpty();

    Path page = cli.folder.resolve("shop.html");
    cli.run("audit", "report", "shop", page).succeeded();
    assertThat(Files.readString(page))
        .contains("nodes.app.properties.port", "+9090", "-echo one", "&lt;b&gt;two")
        .doesNotContain("LEAK");
  }

  @Test
  void anExportWithTheFilesAnswersAlikeAndVerifiesThem() throws IOException {
    String before = update();
    Path whole = cli.folder.resolve("whole.jsonl");
    Path bare = cli.folder.resolve("bare.jsonl");
    cli.run("audit", "export", "shop", whole, "--with-files").succeeded();
    cli.run("audit", "export", whole, bare).succeeded();

    cli.run("audit", "verify", whole).succeeded();
    cli.run("audit", "verify", bare).succeeded();
    assertThat(cli.query("audit", "diff", whole, before))
        .isEqualTo(cli.query("audit", "diff", "shop", before));
    assertThat(cli.query("audit", "inputs", bare)).isEqualTo(cli.query("audit", "inputs", "shop"));
    assertThat(cli.run("audit", "diff", bare, before).succeeded().out())
        .contains("8080 -> 9090", "files: changed (this export was made without them)");
    assertThat(cli.run("audit", "export", bare, whole, "--with-files").exited(1).err())
        .contains("without the files");

    CliFixture.edit(whole, "\"base64\":\"Z29uZQo=\"", "\"base64\":\"aGVyZQo=\"");
    assertThat(cli.run("audit", "verify", whole).exited(1).err()).contains("is missing or changed");
  }

  @Test
  void eachAttemptShowsTheInputsThatItWasGiven() throws IOException {
    update();
    JsonNode attempts = cli.query("audit", "inputs", "shop", "-n", "app");
    assertThat(attempts.findValuesAsText("greeting")).containsOnly("hello");
    assertThat(attempts.findValuesAsText("address"))
        .containsExactly("port 8080", "port 8080", "port 9090", "port 9090");
    assertThat(attempts.findValuesAsText("word")).containsOnly("********");
    assertThat(attempts.findValues("unknown")).allMatch(JsonNode::isEmpty);
    assertThat(cli.run("audit", "inputs", "shop").succeeded().out())
        .contains("address: \"port 8080\"")
        .doesNotContain("LEAK");
  }

  @Test
  @Tag("own-folder")
  void equalInputsAreStoredOnceAndGoWithAPurge() throws IOException, SQLException {
    List<String> digests =
        cli.query("audit", "shop", "-t", "inputs-recorded").findValuesAsText("inputs");
    assertThat(digests)
        .as("one for each start, and none for a create")
        .hasSize(2)
        .containsOnly(digests.get(0));
    Path export = cli.folder.resolve("shop.jsonl");
    cli.run("audit", "export", "shop", export).succeeded();
    assertThat(Files.readString(export)).contains("port 8080").doesNotContain("LEAK_secret");
    CliFixture.edit(export, "port 8080", "port 8081");
    assertThat(cli.run("audit", "verify", export).exited(1).err())
        .contains(digests.get(0) + " is missing or changed");

    cli.run("uninstall", "shop").succeeded();
    cli.run("deployments", "delete", "shop").succeeded();
    assertThat(isStored(digests.get(0))).isTrue();
    cli.run("deployments", "purge", "shop").succeeded();
    assertThat(isStored(digests.get(0))).isFalse();
  }

  private boolean isStored(String digest) throws SQLException {
    String url = "jdbc:h2:file:" + cli.data.resolve("journal") + ";DATABASE_TO_UPPER=FALSE";
    try (Connection database = DriverManager.getConnection(url + ";ACCESS_MODE_DATA=r");
        Statement query = database.createStatement();
        ResultSet rows =
            query.executeQuery("SELECT 1 FROM blob_parts WHERE digest = '" + digest + "'")) {
      return rows.next();
    }
  }
}
