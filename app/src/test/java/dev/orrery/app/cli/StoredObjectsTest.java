package dev.orrery.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.app.fixture.AlsoThroughServer;
import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.CommandResult;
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
@AlsoThroughServer
class StoredObjectsTest {
  private CliFixture cli;
  private Path shop;

  @BeforeEach
  void setUp(@TempDir Path folder) throws IOException {
    cli = new CliFixture(folder);
    shop = cli.blueprint("shop");
  }

  @Test
  void aDeploymentGoesFromUploadToDeletion() throws IOException {
    cli.run("blueprints", "upload", zip(), "-b", "b").succeeded();
    Files.delete(shop.resolveSibling("step.sh"));
    assertThat(cli.query("blueprints", "get", "b").at("/plan/nodes")).hasSize(2);

    cli.run("deployments", "create", "d", "-b", "b", cli.work(), "-i", "port=5").succeeded();
    assertThat(cli.query("deployments", "get", "d").at("/inputs/port").asInt()).isEqualTo(5);
    assertThat(cli.trace()).isEmpty();

    cli.run("executions", "start", "install", "-d", "d").succeeded();
    assertThat(cli.query("deployments", "outputs", "d").get("db").asText()).isEqualTo("ran");
    assertThat(cli.query("deployments", "capabilities", "d").toString())
        .isEqualTo("{\"address\":\"db:5\"}");
    assertThat(cli.run("deployments", "list").out()).containsPattern("\nd +b +started ");
    assertThat(cli.run("graph", "-d", "d").out()).containsPattern("\"web_\\w+\" -> \"db_\\w+\"");

    cli.run("blueprints", "delete", "b").exited(1);
    cli.run("deployments", "delete", "d").exited(1);
    cli.run("deployments", "delete", "d", "--force").succeeded();
    cli.run("blueprints", "delete", "b").succeeded();
    assertThat(cli.query("blueprints", "list")).isEmpty();
  }

  @Test
  void listsTakeFiltersSortsAndLimits() {
    cli.run("blueprints", "upload", shop, "-b", "b").succeeded();
    for (String id : List.of("one", "two", "three")) {
      cli.run("deployments", "create", id, "-b", "b", cli.work(), "--labels", "size:" + id.length())
          .succeeded();
    }
    cli.run("executions", "start", "install", "-d", "two").succeeded();

    assertThat(idsOf("deployments", "list", "--label", "size:3", "--descending"))
        .containsExactly("two", "one");
    assertThat(idsOf("deployments", "list", "--filter", "state=started")).containsExactly("two");
    assertThat(
            idsOf(
                "deployments", "list", "--search", "T", "--sort-by", "created_at", "--offset", "1"))
        .containsExactly("three");
    assertThat(idsOf("deployments", "list", "--until", "2001-01-01 00:00")).isEmpty();
    assertThat(cli.run("deployments", "list", "--limit", "1").err()).contains("Showing 1 of 3");
    assertThat(cli.run("deployments", "list", "--filter", "colour=red").err())
        .contains("there is no field 'colour'");
    assertThat(cli.query("executions", "list", "--filter", "status=terminated", "--limit", "5"))
        .isEqualTo(cli.query("executions", "list"));
    assertThat(idsOf("executions", "list", "-d", "one", "--limit", "5")).isEmpty();
  }

  private List<String> idsOf(Object... command) {
    return cli.query(command).findValuesAsText("id");
  }

  @Test
  void jsonHasCloudifysFields() {
    cli.run("install", shop, cli.work()).succeeded();

    JsonNode web = cli.query("node-instances", "list", "-d", "shop", "-n", "web").get(0);
    assertThat(web.fieldNames())
        .toIterable()
        .contains(
            "id", "node_id", "state", "runtime_properties", "host_id", "index", "relationships");
    assertThat(web.at("/relationships/0/target_name").asText()).isEqualTo("db");
    assertThat(cli.query("node-instances", "get", web.get("id").asText())).isEqualTo(web);

    JsonNode execution = cli.query("executions", "list", "-d", "shop").get(0);
    String id = execution.get("id").asText();
    assertThat(execution.get("workflow_id").asText()).isEqualTo("install");
    assertThat(execution.get("status").asText()).isEqualTo("terminated");
    assertThat(cli.query("executions", "get", id)).isEqualTo(execution);

    JsonNode events = cli.query("events", "list", "-d", "shop", "-e", id, "--follow");
    assertThat(events.findValuesAsText("execution_id")).containsOnly(id);
    assertThat(events.findValuesAsText("event_type"))
        .filteredOn("operation-succeeded"::equals)
        .hasSize(6);
  }

  @Test
  void whatDoesNotExistIsNamed() {
    cli.run("blueprints", "upload", shop).succeeded();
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
      CommandResult outcome = cli.run((Object[]) (line + " nothing").split(" ", -1));
      assertThat(outcome.status()).as(line).isEqualTo(1);
      assertThat(outcome.err()).as(line).contains("'nothing'").hasLineCount(1);
    }
  }

  @Test
  @Tag("own-folder")
  void theDataFolderComesFromAnOptionAnywhereOrTheEnvironment() {
    cli.run("blueprints", "upload", shop).succeeded();
    String data = cli.data.toString();

    assertThat(cli.runExactly(List.of("blueprints", "list", "--data", data)).out())
        .contains("shop");
    assertThat(cli.runExactly(List.of("--json", "blueprints", "--data", data, "list")).json())
        .hasSize(1);
    cli.environment.put("ORRERY_DATA", data);
    assertThat(cli.runExactly(List.of("blueprints", "list")).out()).contains("shop");
  }

  @Test
  @Tag("own-folder")
  void aDataFolderThatIsAFileGetsOneLine() throws IOException {
    Files.writeString(cli.data, "");
    assertThat(cli.run("install", shop, cli.work()).exited(1).err())
        .contains("not a folder")
        .hasLineCount(1);
    assertThat(cli.run("deployments", "list").exited(1).err())
        .contains("not a folder")
        .hasLineCount(1);
  }

  @Test
  void anErrorInAnArchiveIsLocatedInIt() throws IOException {
    CliFixture.edit(shop, "target: db", "target: bd");
    Path zip = zip();
    assertThat(cli.run("validate", zip).exited(1).err()).startsWith(zip + "/top/blueprint.yaml:");
  }

  private Path zip() throws IOException {
    Path zip = cli.folder.resolve("shop.zip");
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(zip))) {
      for (String name : List.of("blueprint.yaml", "step.sh")) {
        out.putNextEntry(new ZipEntry("top/" + name));
        Files.copy(shop.resolveSibling(name), out);
      }
    }
    return zip;
  }
}
