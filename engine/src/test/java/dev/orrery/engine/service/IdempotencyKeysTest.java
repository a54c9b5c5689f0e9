package dev.orrery.engine.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.Arguments;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.EngineFixture;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class IdempotencyKeysTest {
  @RegisterExtension final EngineFixture fixture = new EngineFixture();
  @TempDir Path folder;

  private static ExecutionRequest keyed(String workflow, String parameters) {
    return EngineFixture.request(workflow)
        .withParameters(Arguments.of((Value.Dict) EngineFixture.json(parameters)))
        .withCustomParameters(true)
        .withIdempotencyKey("k");
  }

  @Test
  void aKeyStandsForOneRequestAlsoAfterLaterExecutions() {
    fixture.deploy(folder, "node_templates: {a: {type: cloudify.nodes.Root}}");
    String given = "{'password': 'first', 'sizes': {'a': 1, 'b': 2}}";
    String id = fixture.execute(keyed("install", given)).id();

    for (int later = 0; later < 2; later++) {
      String reordered = "{'sizes': {'b': 2, 'a': 1}, 'password': 'first'}";
      assertThat(fixture.execute(keyed("install", reordered)).id()).isEqualTo(id);
      for (ExecutionRequest other :
          List.of(
              keyed("uninstall", given),
              keyed("install", given.replace("first", "second")),
              keyed("install", "{'password': 'first'}"),
              keyed("install", given).withTaskRetries(7))) {
        assertThatThrownBy(() -> fixture.execute(other))
            .isInstanceOfSatisfying(
                Refusal.class,
                refusal -> {
                  assertThat(refusal.reason()).isEqualTo(Refusal.Reason.CONFLICT);
                  assertThat(refusal.code()).contains(Refusal.Code.IDEMPOTENCY_KEY_REUSED);
                })
            .hasMessageContainingAll("idempotency key 'k'", id);
      }
      fixture.execute("stop");
    }
  }
}
