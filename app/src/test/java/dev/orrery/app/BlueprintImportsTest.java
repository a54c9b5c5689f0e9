package dev.orrery.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@BothWays
class BlueprintImportsTest {
  private static final String VERSION = "tosca_definitions_version: cloudify_dsl_1_3\n";

  private Desk desk;

  @BeforeEach
  void start(@TempDir Path folder) {
    desk = new Desk(folder);
  }

  /** Every such blueprint has a script and a resource of the same names, with its own content. */
  private Path blueprint(String name, String imports) throws IOException {
    desk.write(name + "/name.txt", name);
    desk.write(
        name + "/scripts/start.sh",
        """
        #!/bin/sh
        ctx instance runtime-properties said "%s reads $(cat "$(ctx download-resource name.txt)")"
        """
            .formatted(name));
    return desk.write(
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
        desk.write(
            "common.yaml",
            """
            node_templates:
              app:
                type: cloudify.nodes.Root
                interfaces: {cloudify.interfaces.lifecycle: {start: scripts/start.sh}}
            outputs: {said: {value: {get_attribute: [app, said]}}}
            """);
    desk.run("blueprints", "upload", blueprint("disk", "c--../common.yaml")).succeeded();
    Files.delete(outside);
    desk.run("blueprints", "upload", blueprint("db", "k--blueprint:disk")).succeeded();
    desk.run("blueprints", "delete", "disk").succeeded();
    Path shop = blueprint("shop", "d--blueprint:db");
    desk.run("simulate", shop).succeeded();
    desk.run("install", shop).succeeded();
    desk.run("blueprints", "delete", "db").succeeded();
    desk.run("uninstall", "shop").succeeded();

    JsonNode outputs = desk.query("install", shop);

    assertThat(outputs.get("said").asText()).isEqualTo("shop reads shop");
    assertThat(outputs.get("d--said").asText()).isEqualTo("db reads db");
    assertThat(outputs.get("d--k--said").asText()).isEqualTo("disk reads disk");
    assertThat(outputs.get("d--k--c--said").asText()).isEqualTo("disk reads disk");
    desk.run("audit", "verify", "shop").succeeded();
  }

  @Test
  void anUnknownIdListsTheUploadedOnesAndMakesNoDataFolder() throws IOException {
    Path shop = blueprint("shop", "d--blueprint:bd");

    assertThat(desk.run("validate", shop).exited(1).err())
        .contains("no blueprint is uploaded as 'bd'", "none is uploaded yet");
    desk.assertNothingStored();

    desk.run("blueprints", "upload", blueprint("db", "")).succeeded();
    assertThat(desk.run("plan", shop).exited(1).err()).contains("the uploaded ones are db");
  }

  @Test
  @Tag("own-folder")
  void onlySuchAnImportOpensTheDataFolder() throws IOException {
    desk.write("the data/journal.mv.db", "no database");

    desk.run("validate", blueprint("db", "")).succeeded();
    assertThat(desk.run("validate", blueprint("shop", "d--blueprint:db")).exited(1).err())
        .contains("the data");
  }
}
