package dev.orrery.app.cli.blueprint;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.app.fixture.AlsoThroughServer;
import dev.orrery.app.fixture.CliFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@AlsoThroughServer
class BlueprintImportsTest {
  private static final String VERSION = "tosca_definitions_version: cloudify_dsl_1_3\n";

  private CliFixture cli;

  @BeforeEach
  void start(@TempDir Path folder) {
    cli = new CliFixture(folder);
  }

  /** Every such blueprint has a script and a resource of the same names, with its own content. */
  private Path blueprint(String name, String imports) throws IOException {
    cli.write(name + "/name.txt", name);
    cli.write(
        name + "/scripts/start.sh",
        """
        #!/bin/sh
        ctx instance runtime-properties said "%s reads $(cat "$(ctx download-resource name.txt)")"
        """
            .formatted(name));
    return cli.write(
        name + "/blueprint.yaml",
        VERSION
            + """
            imports: [cloudify/types/types.yaml, %s]
            node_templates:
              app:
                type: cloudify.nodes.Root
                interfaces: {cloudify.interfaces.lifecycle: {start: ./scripts/start.sh}}
            outputs: {said: {value: {get_attribute: [app, said]}}}
            """
                .formatted(imports));
  }

  @Test
  void eachBlueprintRunsItsOwnFilesAlsoAfterTheImportedOnesAreDeleted() throws IOException {
    Path outside =
        cli.write(
            "common.yaml",
            """
            node_templates:
              app:
                type: cloudify.nodes.Root
                interfaces: {cloudify.interfaces.lifecycle: {start: scripts/start.sh}}
            outputs: {said: {value: {get_attribute: [app, said]}}}
            """);
    cli.run("blueprints", "upload", blueprint("disk", "c--../common.yaml")).succeeded();
    Files.delete(outside);
    cli.run("blueprints", "upload", blueprint("db", "k--blueprint:disk")).succeeded();
    cli.run("blueprints", "delete", "disk").succeeded();
    Path shop = blueprint("shop", "d--blueprint:db");
    cli.run("simulate", shop).succeeded();
    cli.run("install", shop).succeeded();
    cli.run("blueprints", "delete", "db").succeeded();
    cli.run("uninstall", "shop").succeeded();

    JsonNode outputs = cli.query("install", shop);

    assertThat(outputs.get("said").asText()).isEqualTo("shop reads shop");
    assertThat(outputs.get("d--said").asText()).isEqualTo("db reads db");
    assertThat(outputs.get("d--k--said").asText()).isEqualTo("disk reads disk");
    assertThat(outputs.get("d--k--c--said").asText()).isEqualTo("disk reads disk");
    cli.run("audit", "verify", "shop").succeeded();
  }

  @Test
  void anUnknownIdListsTheUploadedOnesAndMakesNoDataFolder() throws IOException {
    Path shop = blueprint("shop", "d--blueprint:bd");

    assertThat(cli.run("validate", shop).exited(1).err())
        .contains("no blueprint is uploaded as 'bd'", "none is uploaded yet");
    cli.assertNothingStored();

    cli.run("blueprints", "upload", blueprint("db", "")).succeeded();
    assertThat(cli.run("plan", shop).exited(1).err()).contains("the uploaded ones are db");
  }

  @Test
  @Tag("own-folder")
  void onlySuchAnImportOpensTheDataFolder() throws IOException {
    cli.write("the data/journal.mv.db", "no database");

    cli.run("validate", blueprint("db", "")).succeeded();
    assertThat(cli.run("validate", blueprint("shop", "d--blueprint:db")).exited(1).err())
        .contains("the data");
  }
}
