package dev.orrery.app.cli.audit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.orrery.app.fixture.AlsoThroughServer;
import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.OrreryProcess;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@AlsoThroughServer
class ReplayTest {
  /** Listing instances starts no actor: it folds the journal. */
  @Test
  void aSecondJvmSeesWhatTheLiveActorsSaw(@TempDir Path folder) throws Exception {
    CliFixture cli = new CliFixture(folder);
    String progress = cli.run("install", cli.blueprint("shop"), cli.work()).succeeded().err();

    JsonNode replayed;
    try (OrreryProcess reader = cli.start("node-instances", "list", "-d", "shop", "--json")) {
      replayed = reader.outcome().succeeded().json();
    }

    assertThat(replayed).hasSize(2);
    for (JsonNode instance : replayed) {
      // The install's last script wrote down both instances' properties.
      Path seen = folder.resolve(instance.get("node_id").asText() + ".seen");
      assertThat(instance.get("runtime_properties"))
          .hasSize(4)
          .isEqualTo(new ObjectMapper().readTree(seen.toFile()));
      assertThat(instance.get("state").asText()).isEqualTo("started");
      assertThat(progress).contains(" " + instance.get("id").asText() + ": started\n");
    }
  }
}
