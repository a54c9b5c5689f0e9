package dev.orrery.app.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.app.fixture.AlsoThroughServer;
import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.RequiredTools;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@AlsoThroughServer
@Tag("end-to-end")
class MultiPartExampleTest {
  private static final String ID = "multi-part";
  private static final String PAGE = "In the cellar: Barolo, Chablis, Rioja\n";

  @Test
  void thePartsServeFollowTheirDatabaseAndLeaveNothingBehind(@TempDir Path folder)
      throws Exception {
    RequiredTools.assumeInstalled("python3");
    CliFixture cli = new CliFixture(folder);
    Path example = CliFixture.PROJECT.resolve("examples/multi-part");
    for (String part : List.of("host", "database", "web")) {
      cli.query("blueprints", "upload", example.resolve(part + ".yaml"), "-b", "cellar-" + part);
    }
    cli.query("secrets", "create", "cellar_password", "-s", "corkscrew");
    try {
      assertThat(read(cli.query("install", example.resolve("blueprint.yaml")))).isEqualTo(PAGE);

      String database = idOf(cli, "cellar-database");
      assertThat(cli.run("uninstall", database).exited(1).err()).contains("is used by cellar-web-");
      cli.query("executions", "start", "restart", "-d", database, "-p", "node_ids=database");
      assertThat(read(cli.query("deployments", "outputs", ID))).isEqualTo(PAGE);

      String web = idOf(cli, "cellar-web");
      assertThat(cli.query("executions", "list", "-d", web).findValuesAsText("workflow_id"))
          .containsExactly("install", "refresh_proxies", "restart");
      assertThat(cli.run("audit", "why", web, "database", "url").succeeded().out())
          .contains(database, "start on database_");
      assertThat(cli.query("audit", web).toString()).doesNotContain("corkscrew");
    } finally {
      cli.run("uninstall", ID).succeeded();
    }
    cli.query("deployments", "delete", ID);
    assertThat(cli.query("deployments", "list")).isEmpty();
  }

  private static String idOf(CliFixture cli, String blueprint) {
    return cli.query("deployments", "list", "-b", blueprint).at("/0/id").asText();
  }

  private static String read(JsonNode outputs) throws IOException {
    URL page = URI.create(outputs.get("url").asText()).toURL();
    try (InputStream body = page.openConnection(Proxy.NO_PROXY).getInputStream()) {
      return new String(body.readAllBytes(), UTF_8);
    }
  }
}
