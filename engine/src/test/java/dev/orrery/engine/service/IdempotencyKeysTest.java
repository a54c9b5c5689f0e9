package dev.orrery.engine.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.Arguments;
import dev.orrery.api.Deployments;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.InstanceEdit;
import dev.orrery.api.InstanceState;
import dev.orrery.api.Label;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.Refusal;
import dev.orrery.api.Requester;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.EngineFixture;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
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

  @Test
  void anEditsKeyCoversItsVersionAndWhetherItClearsTheProperties() {
    fixture.deploy(folder, "node_templates: {a: {type: cloudify.nodes.Root}}");
    NodeInstanceInfo instance = fixture.instances().get(0);
    Function<Optional<Value.Dict>, String> edit =
        properties ->
            fixture
                .await(
                    orrery ->
                        orrery
                            .as(Requester.named("ada").withIdempotencyKey("k"))
                            .deployments()
                            .edit(
                                new InstanceEdit(
                                    EngineFixture.ID,
                                    instance.id(),
                                    Optional.of(instance.version()),
                                    Optional.of(InstanceState.STOPPED),
                                    properties,
                                    "ada")))
                .id();

    String id = edit.apply(Optional.empty());

    assertThat(edit.apply(Optional.empty())).isEqualTo(id);
    assertThatThrownBy(() -> edit.apply(Optional.of(Value.Dict.EMPTY)))
        .hasMessageContaining("another request");
  }

  @Test
  void ofTwoOverlappingRequestsWithOneKeyOnlyOneTakesEffect() {
    fixture.deploy(folder, "node_templates: {a: {type: cloudify.nodes.Root}}");

    long refused =
        fixture.await(
            orrery -> {
              Deployments keyed =
                  orrery.as(Requester.named("ada").withIdempotencyKey("k")).deployments();
              Function<String, CompletionStage<Integer>> label =
                  value ->
                      keyed
                          .addLabels(EngineFixture.ID, List.of(new Label("team", value)), "ada")
                          .handle((done, failure) -> failure == null ? 0 : 1);
              return label.apply("a").thenCombine(label.apply("b"), Integer::sum);
            });

    assertThat(refused).isOne();
    assertThat(fixture.await(orrery -> orrery.deployments().get(EngineFixture.ID)).labels())
        .hasSize(1);
  }
}
