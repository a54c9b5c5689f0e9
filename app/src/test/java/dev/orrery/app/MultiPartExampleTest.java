package dev.orrery.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.net.URL;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@BothWays
class MultiPartExampleTest {
  private static final String ID = "multi-part";
  private static final String PAGE = "In the cellar: Barolo, Chablis, Rioja\n";

  @Test
  void thePartsServeFollowTheirDatabaseAndLeaveNothingBehind(@TempDir Path folder)
      throws Exception {
    Tools.assumeInstalled("python3");
    Desk desk = new Desk(folder);
    Path example = Desk.PROJECT.resolve("examples/multi-part");
    for (String part : List.of("host", "database", "web")) {
      desk.query("blueprints", "upload", example.resolve(part + ".yaml"), "-b", "cellar-" + part);
    }
    desk.query("secrets", "create", "cellar_password", "-s", "corkscrew");
    try {
      assertThat(read(desk.query("install", example.resolve("blueprint.yaml")))).isEqualTo(PAGE);

      String database = idOf(desk, "cellar-database");
      assertThat(desk.run("uninstall", database).exited(1).err())
          .contains("is used by cellar-web-");
      desk.query("executions", "start", "restart", "-d", database, "-p", "node_ids=database");
      assertThat(read(desk.query("deployments", "outputs", ID))).isEqualTo(PAGE);

      String web = idOf(desk, "cellar-web");
      assertThat(desk.query("executions", "list", "-d", web).findValuesAsText("workflow_id"))
          .containsExactly("install", "refresh_proxies", "restart");
      assertThat(desk.run("audit", "why", web, "database", "url").succeeded().out())
          .contains(database, "start on database_");
      assertThat(desk.query("audit", web).toString()).doesNotContain("corkscrew");
    } finally {
      desk.run("uninstall", ID).succeeded();
    }
    desk.query("deployments", "delete", ID);
    assertThat(desk.query("deployments", "list")).isEmpty();
  }

  private static String idOf(Desk desk, String blueprint) {
    return desk.query("deployments", "list", "-b", blueprint).at("/0/id").asText();
  }

  private static String read(JsonNode outputs) throws IOException {
    URL page = URI.create(outputs.get("url").asText()).toURL();
    try (InputStream body = page.openConnection(Proxy.NO_PROXY).getInputStream()) {
      return new String(body.readAllBytes(), UTF_8);
    }
  }
}
