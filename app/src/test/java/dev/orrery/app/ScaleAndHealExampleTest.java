package dev.orrery.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@BothWays
class ScaleAndHealExampleTest {
  private static final String ID = "scale-and-heal";

  @Test
  void thePoolGrowsIsMendedAndShrinks(@TempDir Path folder) throws Exception {
    Desk desk = new Desk(folder);
    Path example = Desk.PROJECT.resolve("examples/scale-and-heal/blueprint.yaml");
    Path pool = Path.of(desk.query("install", example).get("folder").asText());
    try {
      scale(desk, 2);
      List<String> members = members(desk);
      assertThat(pool.toFile().list()).hasSize(4).containsExactlyInAnyOrderElementsOf(members);

      Files.delete(pool.resolve(members.get(0)));
      Files.writeString(pool.resolve(members.get(1)), "untouched");
      assertThat(desk.run("executions", "start", "check_status", "-d", ID).exited(1).err())
          .contains(members.get(0), "the worker is gone");
      desk.run("executions", "start", "heal", "-d", ID).succeeded();
      assertThat(pool.resolve(members.get(0))).exists();
      assertThat(pool.resolve(members.get(1))).hasContent("untouched");

      scale(desk, -3);
      assertThat(pool.toFile().list()).hasSize(1).containsExactlyElementsOf(members(desk));
    } finally {
      desk.run("uninstall", ID).succeeded();
    }
    assertThat(pool).doesNotExist();
  }

  private static void scale(Desk desk, int delta) {
    String parameters = "{\"scalable_entity_name\": \"worker\", \"delta\": " + delta + "}";
    desk.run("executions", "start", "scale", "-d", ID, "-p", parameters).succeeded();
  }

  private static List<String> members(Desk desk) {
    return List.of(desk.query("deployments", "outputs", ID).get("members").asText().split(",\\s"));
  }
}
