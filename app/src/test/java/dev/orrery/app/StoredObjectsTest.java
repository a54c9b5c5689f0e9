package dev.orrery.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands that take an install apart into its steps, and read what it left. */
@BothWays
class StoredObjectsTest {
  private Desk desk;
  private Path shop;

  @BeforeEach
  void setUp(@TempDir Path folder) throws IOException {
    desk = new Desk(folder);
    shop = desk.blueprint("shop");
  }

  @Test
  void aDeploymentGoesFromUploadToDeletion() throws IOException {
    desk.run("blueprints", "upload", zip(), "-b", "b").succeeded();
    Files.delete(shop.resolveSibling("step.sh"));
    assertThat(desk.query("blueprints", "get", "b").at("/plan/nodes")).hasSize(2);

    desk.run("deployments", "create", "d", "-b", "b", desk.work(), "-i", "port=5").succeeded();
    assertThat(desk.query("deployments", "get", "d").at("/inputs/port").asInt()).isEqualTo(5);
    assertThat(desk.trace()).isEmpty();

    desk.run("executions", "start", "install", "-d", "d").succeeded();
    assertThat(desk.query("deployments", "outputs", "d").get("db").asText()).isEqualTo("ran");
    assertThat(desk.query("deployments", "capabilities", "d").toString())
        .isEqualTo("{\"address\":\"db:5\"}");
    assertThat(desk.run("deployments", "list").out()).containsPattern("\nd +b +started ");
    assertThat(desk.run("graph", "-d", "d").out()).containsPattern("\"web_\\w+\" -> \"db_\\w+\"");

    desk.run("blueprints", "delete", "b").exited(1);
    desk.run("deployments", "delete", "d").exited(1);
    desk.run("deployments", "delete", "d", "--force").succeeded();
    desk.run("blueprints", "delete", "b").succeeded();
    assertThat(desk.query("blueprints", "list")).isEmpty();
  }

  @Test
  void jsonHasCloudifysFields() {
    desk.run("install", shop, desk.work()).succeeded();

    JsonNode web = desk.query("node-instances", "list", "-d", "shop", "-n", "web").get(0);
    assertThat(web.fieldNames())
        .toIterable()
        .contains(
            "id", "node_id", "state", "runtime_properties", "host_id", "index", "relationships");
    assertThat(web.at("/relationships/0/target_name").asText()).isEqualTo("db");
    assertThat(desk.query("node-instances", "get", web.get("id").asText())).isEqualTo(web);

    JsonNode execution = desk.query("executions", "list", "-d", "shop").get(0);
    String id = execution.get("id").asText();
    assertThat(execution.get("workflow_id").asText()).isEqualTo("install");
    assertThat(execution.get("status").asText()).isEqualTo("terminated");
    assertThat(desk.query("executions", "get", id)).isEqualTo(execution);

    JsonNode events = desk.query("events", "list", "-d", "shop", "-e", id, "--follow");
    assertThat(events.findValuesAsText("execution_id")).containsOnly(id);
    assertThat(events.findValuesAsText("event_type"))
        .filteredOn("operation-succeeded"::equals)
        .hasSize(6);
  }

  @Test
  void whatDoesNotExistIsNamed() {
    desk.run("blueprints", "upload", shop).succeeded();
    for (String line :
        List.of(
            "blueprints get",
            "blueprints delete",
            "deployments get",
            "deployments outputs",
            "deployments delete",
            "deployments create d -b",
            "executions get",
            "executions cancel",
            "executions list -d",
            "executions start install -d",
            "node-instances get",
            "node-instances list -d",
            "events list -d",
            "events list -e",
            "graph -d",
            "uninstall")) {
      Outcome outcome = desk.run((Object[]) (line + " nothing").split(" ", -1));
      assertThat(outcome.status()).as(line).isEqualTo(1);
      assertThat(outcome.err()).as(line).contains("'nothing'").hasLineCount(1);
    }
  }

  @Test
  @Tag("own-folder")
  void theDataFolderComesFromAnOptionAnywhereOrTheEnvironment() {
    desk.run("blueprints", "upload", shop).succeeded();
    String data = desk.data.toString();

    assertThat(desk.runExactly(List.of("blueprints", "list", "--data", data)).out())
        .contains("shop");
    assertThat(desk.runExactly(List.of("--json", "blueprints", "--data", data, "list")).json())
        .hasSize(1);
    desk.environment.put("ORRERY_DATA", data);
    assertThat(desk.runExactly(List.of("blueprints", "list")).out()).contains("shop");
  }

  @Test
  @Tag("own-folder")
  void aDataFolderThatIsAFileGetsOneLine() throws IOException {
    Files.writeString(desk.data, "");
    assertThat(desk.run("install", shop, desk.work()).exited(1).err())
        .contains("not a folder")
        .hasLineCount(1);
    assertThat(desk.run("deployments", "list").exited(1).err())
        .contains("not a folder")
        .hasLineCount(1);
  }

  @Test
  void anErrorInAnArchiveIsLocatedInIt() throws IOException {
    Desk.edit(shop, "target: db", "target: bd");
    Path zip = zip();
    assertThat(desk.run("validate", zip).exited(1).err()).startsWith(zip + "/top/blueprint.yaml:");
  }

  private Path zip() throws IOException {
    Path zip = desk.folder.resolve("shop.zip");
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(zip))) {
      for (String name : List.of("blueprint.yaml", "step.sh")) {
        out.putNextEntry(new ZipEntry("top/" + name));
        Files.copy(shop.resolveSibling(name), out);
      }
    }
    return zip;
  }
}
