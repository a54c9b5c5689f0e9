package dev.orrery.app.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.rest.access.Role;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AuditAccessTest {
  private static final String AUDIT = "GET /orrery/v1/deployments/shop/audit/";

  @Test
  void onlyAnOperatorGetsTheTextOfFiles(@TempDir Path folder) throws InterruptedException {
    try (ServerFixture server = new ServerFixture(folder, "")) {
      ApiClient operator = server.as(Role.OPERATOR);
      ApiClient viewer = server.as(Role.VIEWER);
      String blueprint =
          ShopBlueprint.HEAD.formatted("") + "node_templates: {a: {type: cloudify.nodes.Root}}";
      for (String word : List.of("apples", "pears")) {
        operator
            .upload(
                word, ApiClient.zip("blueprint.yaml", blueprint, "menu.txt", "fresh " + word), "{}")
            .is(201);
      }
      operator.send("PUT deployments/shop", "{'blueprint_id': 'apples'}").is(201);
      operator
          .send("POST deployment-updates/shop/update/initiate", "{'blueprint_id': 'pears'}")
          .is(200);
      operator.ended(operator.list("deployment-updates", "execution_id").get(0));

      for (String route : List.of("diff?from=first", "report")) {
        assertThat(operator.send(AUDIT + route).text()).contains("-fresh apples", "+fresh pears");
        assertThat(viewer.send(AUDIT + route).text())
            .contains("menu.txt", "needs the role operator")
            .doesNotContain("fresh");
      }
      String compare =
          server.calls().all().stream()
              .filter(it -> it.name().equals("audits/compare"))
              .findFirst()
              .orElseThrow()
              .path();
      String call = "{'arguments': ['shop', {'@type': 'First'}, {'@type': 'Latest'}]}";
      assertThat(viewer.send("POST /orrery/v1/calls/" + compare, call).text())
          .contains("menu.txt")
          .doesNotContain("fresh");
      assertThat(operator.send(AUDIT + "export?with_files=true").text()).contains("base64");
      assertThat(viewer.send(AUDIT + "export").text())
          .contains("deployment-created")
          .doesNotContain("base64");
      assertThat(viewer.send(AUDIT + "export?with_files=true").status()).isEqualTo(403);
    }
  }
}
