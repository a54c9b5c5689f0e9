package dev.orrery.app.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.app.fixture.AlsoThroughServer;
import dev.orrery.app.fixture.CliFixture;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@AlsoThroughServer
@Tag("end-to-end")
class ScaleAndHealExampleTest {
  private static final String ID = "scale-and-heal";

  @Test
  void thePoolGrowsIsMendedAndShrinks(@TempDir Path folder) throws Exception {
    CliFixture cli = new CliFixture(folder);
    Path example = CliFixture.PROJECT.resolve("examples/scale-and-heal/blueprint.yaml");
    Path pool = Path.of(cli.query("install", example).get("folder").asText());
    try {
      scale(cli, 2);
      List<String> members = members(cli);
      assertThat(pool.toFile().list()).hasSize(4).containsExactlyInAnyOrderElementsOf(members);

      Files.delete(pool.resolve(members.get(0)));
      Files.writeString(pool.resolve(members.get(1)), "untouched");
      assertThat(cli.run("executions", "start", "check_status", "-d", ID).exited(1).err())
          .contains(members.get(0), "the worker is gone");
      cli.run("executions", "start", "heal", "-d", ID).succeeded();
      assertThat(pool.resolve(members.get(0))).exists();
      assertThat(pool.resolve(members.get(1))).hasContent("untouched");

      scale(cli, -3);
      assertThat(pool.toFile().list()).hasSize(1).containsExactlyElementsOf(members(cli));
    } finally {
      cli.run("uninstall", ID).succeeded();
    }
    assertThat(pool).doesNotExist();
  }

  private static void scale(CliFixture cli, int delta) {
    String parameters = "{\"scalable_entity_name\": \"worker\", \"delta\": " + delta + "}";
    cli.run("executions", "start", "scale", "-d", ID, "-p", parameters).succeeded();
  }

  private static List<String> members(CliFixture cli) {
    return List.of(cli.query("deployments", "outputs", ID).get("members").asText().split(",\\s"));
  }
}
