package dev.orrery.app.embedding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.api.Arguments;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.Orrery;
import dev.orrery.api.update.UpdateOption;
import dev.orrery.api.update.UpdateRequest;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.persistence.api.Storages;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.Plugin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Java plugins on real threads and a real data folder. */
class JavaPluginTest {
  private static final String BLUEPRINT =
      """
      tosca_definitions_version: cloudify_dsl_1_3
      imports: [cloudify/types/types.yaml]
      plugins:
        cloud: {executor: %s, install: false}
      node_templates:
        vm:
          type: cloudify.nodes.Compute
          properties: {%s}
        app:
          type: cloudify.nodes.Root
          interfaces: {cloudify.interfaces.lifecycle: {create: {implementation: cloud.create, %s}}}
          relationships: [{type: cloudify.relationships.contained_in, target: vm}]
      """;
  private static final ExecutionRequest INSTALL =
      ExecutionRequest.of("demo", "install", "tester").withTaskRetries(0);

  @TempDir Path folder;

  private interface Body {
    Outcome run(Invocation invocation) throws Exception;
  }

  private Orrery open(String pluginName, Body body) {
    Plugin plugin =
        new Plugin() {
          @Override
          public String name() {
            return pluginName;
          }

          @Override
          public Outcome run(Invocation invocation) throws Exception {
            return body.run(invocation);
          }
        };
    return Orrery.builder()
        .storage(Storages.inFolder(folder.resolve("data")))
        .plugin(plugin)
        .build();
  }

  private void deploy(Orrery orrery, String executor, String host, String settings)
      throws IOException {
    Path main =
        Files.writeString(
            folder.resolve("blueprint.yaml"), BLUEPRINT.formatted(executor, host, settings));
    get(
        orrery
            .deployments()
            .apply("demo", new Bundle(main, new TreeMap<>()), Arguments.none(), "tester"));
  }

  private static <T> T get(CompletionStage<T> stage) {
    return stage.toCompletableFuture().join();
  }

  private static ExecutionInfo install(Orrery orrery) {
    return get(orrery.executions().drive(get(orrery.executions().start(INSTALL)).id()));
  }

  private static Outcome done(Invocation invocation) {
    return Outcome.done();
  }

  private static Outcome hang(Invocation invocation) throws InterruptedException {
    new CountDownLatch(1).await();
    throw new AssertionError("only an interrupt ends the wait");
  }

  @Test
  void anExceptionLeavesItsStackTraceInTheLogWithSecretsMasked() throws IOException {
    Body leaky =
        call -> {
          String token = call.inputs().get("token").orElseThrow().display();
          throw new IllegalStateException("no login", new IOException("refused " + token));
        };
    try (Orrery orrery = open("cloud", leaky)) {
      get(orrery.secrets().create("token", "s3cret-value", true, "tester"));
      deploy(orrery, "central_deployment_agent", "", "inputs: {token: {get_secret: token}}");
      List<String> log = new ArrayList<>();
      get(orrery.activities().readExecution(install(orrery).id(), line -> log.add(line.message())));

      assertThat(String.join("\n", log))
          .contains(
              "\tat " + JavaPluginTest.class.getName(), "Caused by: java.io.IOException: refused ")
          .doesNotContain("s3cret-value");
    }
  }

  @Test
  void closingInterruptsAnOperationAndTheNextEngineCarriesOnFromItsCheckpoint() throws Exception {
    CountDownLatch checkpointed = new CountDownLatch(1);
    ValuePath id = ValuePath.of("id");
    Body first =
        call -> {
          call.subject().runner().runtimeProperties().set(id, Value.of("i-1"));
          call.checkpoint();
          checkpointed.countDown();
          return hang(call);
        };
    String execution;
    try (Orrery orrery = open("cloud", first)) {
      deploy(orrery, "central_deployment_agent", "", "");
      execution = get(orrery.executions().start(INSTALL)).id();
      checkpointed.await();
    }
    List<String> seen = new CopyOnWriteArrayList<>();
    Body second =
        call -> {
          seen.add(
              call.followsInterruption()
                  + " "
                  + call.subject().runner().runtimeProperties().get(id).orElseThrow().display());
          return done(call);
        };

    try (Orrery orrery = open("cloud", second)) {
      assertThat(get(orrery.executions().drive(execution)).status())
          .isEqualTo(ExecutionStatus.TERMINATED);
    }

    assertThat(seen).containsExactly("true i-1");
  }

  @Test
  void anUpdateGoesBackWhenASecretThatItNeedsIsDeletedOnTheWay() throws IOException {
    AtomicReference<Orrery> engine = new AtomicReference<>();
    Body deleting =
        call -> {
          if (call.task().equals("delete")) {
            get(engine.get().secrets().delete("token"));
          }
          return Outcome.done();
        };
    try (Orrery orrery = open("cloud", deleting)) {
      engine.set(orrery);
      get(orrery.secrets().create("token", "s3cret-value", true, "tester"));
      // The settings end create, and add a delete.
      deploy(
          orrery,
          "central_deployment_agent",
          "",
          "inputs: {}}, delete: {implementation: cloud.delete");
      install(orrery);
      Path next =
          Files.writeString(
              folder.resolve("next.yaml"),
              BLUEPRINT.formatted(
                  "central_deployment_agent", "", "inputs: {token: {get_secret: token}}"));
      UpdateRequest request =
          UpdateRequest.of("demo", "tester")
              .withFiles(new Bundle(next, new TreeMap<>()))
              .withOptions(UpdateOption.ROLLBACK_ON_FAILURE);

      String id = get(orrery.deployments().update(request)).value().execution().id();

      assertThat(get(orrery.executions().drive(id)).error().orElseThrow())
          .contains("do not exist: token")
          .endsWith("from before the update");
    }
  }

  @Test
  void aContinuationMayCloseTheEngine() throws IOException {
    Orrery orrery = open("cloud", JavaPluginTest::done);
    deploy(orrery, "central_deployment_agent", "", "");

    get(orrery.deployments().delete("demo", false, "tester").thenRun(orrery::close));

    assertThatThrownBy(() -> get(orrery.deployments().list())).hasMessageContaining("closed");
  }

  @Test
  void aTimeOutInterruptsThePlugin() throws IOException {
    try (Orrery orrery = open("cloud", JavaPluginTest::hang)) {
      deploy(orrery, "central_deployment_agent", "", "timeout: 1");

      assertThat(install(orrery).error().orElseThrow()).endsWith("timed out after 1 s");
    }
  }

  @Test
  void anErrorInAPluginFailsItsOperation() throws IOException {
    try (Orrery orrery =
        open(
            "cloud",
            call -> {
              throw new NoClassDefFoundError("a/Library");
            })) {
      deploy(orrery, "central_deployment_agent", "", "");

      assertThat(install(orrery).error().orElseThrow()).contains("NoClassDefFoundError: a/Library");
    }
  }

  @Test
  void aMissingPluginIsRefusedBeforeAnythingRuns() throws IOException {
    try (Orrery orrery = open("other", JavaPluginTest::done)) {
      deploy(orrery, "central_deployment_agent", "", "");

      assertThatThrownBy(() -> install(orrery))
          .hasMessageContainingAll("'cloud' is not installed", "plugins install");
      assertThat(get(orrery.executions().list()).size()).isZero();
    }
  }

  @Test
  void anOperationForAnAgentRunsHereOnlyIfItsHostHasNone() throws IOException {
    try (Orrery orrery = open("cloud", JavaPluginTest::done)) {
      for (String host :
          List.of("", "install_agent: true", "agent_config: {install_method: provided}")) {
        deploy(orrery, "host_agent", host, "");
        assertThatThrownBy(() -> install(orrery))
            .hasMessageContaining("the agent on the host 'vm'");
      }
      for (String host :
          List.of(
              "install_agent: false",
              "agent_config: {install_method: none, key: {get_secret: unused}}")) {
        deploy(orrery, "host_agent", host, "");
        assertThat(install(orrery).status()).isEqualTo(ExecutionStatus.TERMINATED);
        get(orrery.deployments().delete("demo", true, "tester"));
      }
    }
  }
}
