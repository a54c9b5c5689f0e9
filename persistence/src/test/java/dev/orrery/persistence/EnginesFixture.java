package dev.orrery.persistence;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.api.Arguments;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.Orrery;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.Plugin;
import dev.orrery.spi.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;

/** Small deployments on real engines, with a plugin that says where it ran. */
record EnginesFixture(Path folder, Queue<String> runs) {
  static final String USER = "tester";
  static final int CHILDREN = 8;
  private static final String HEAD =
      """
      tosca_definitions_version: cloudify_dsl_1_3
      imports: [cloudify/types/types.yaml, "plugin:cloudify-proxy-plugin"]
      plugins: {probe: {executor: central_deployment_agent, install: false}}
      """;
  private static final String STORE =
      """
      node_templates:
        store:
          type: cloudify.nodes.Root
          interfaces: {cloudify.interfaces.lifecycle: {create: probe.work}}
      outputs: {port: {value: 5432}}
      """;
  private static final String CONSUMER =
      """
      node_templates:
        proxy:
          type: cloudify.nodes.DeploymentProxy
          properties: {inherit_outputs: [port], timeout: 3600}
          interfaces: {cloudify.interfaces.lifecycle: {create: {inputs: {deployment_id: %s}}}}
      """;

  EnginesFixture(Path folder) {
    this(folder, new ConcurrentLinkedQueue<>());
  }

  Orrery.Builder engine(String name, Storage storage) {
    return engine(
        storage,
        invocation -> {
          runs.add(name);
          return Outcome.done();
        });
  }

  Orrery.Builder engine(Storage storage, Function<Invocation, Outcome> work) {
    return Orrery.builder()
        .storage(storage)
        .keyFile(folder.resolve("key"))
        .plugin(
            new Plugin() {
              @Override
              public String name() {
                return "probe";
              }

              @Override
              public Outcome run(Invocation invocation) {
                return work.apply(invocation);
              }
            });
  }

  void create(Orrery orrery, String id) throws IOException {
    create(orrery, id, STORE);
  }

  void createConsumer(Orrery orrery, String id, String producer) throws IOException {
    create(orrery, id, CONSUMER.formatted(producer));
  }

  void createParent(Orrery orrery, String id, String blueprintId) throws IOException {
    String child =
        "{type: cloudify.nodes.BlueprintDeployment, instances: {deploy: %d}, properties: {blueprint_id: %s}}";
    create(orrery, id, "node_templates: {child: " + child.formatted(CHILDREN, blueprintId) + "}");
  }

  private void create(Orrery orrery, String id, String body) throws IOException {
    Path file =
        Files.writeString(
            Files.createTempDirectory(folder, id).resolve("blueprint.yaml"), HEAD + body);
    await(
        orrery.deployments().apply(id, new Bundle(file, new TreeMap<>()), Arguments.none(), USER));
  }

  static String start(Orrery orrery, String id, String workflow) {
    return await(orrery.executions().start(ExecutionRequest.of(id, workflow, USER))).id();
  }

  static void finish(Orrery orrery, String executionId) {
    assertThat(await(orrery.executions().drive(executionId)).status())
        .isEqualTo(ExecutionStatus.TERMINATED);
  }

  static void assertVerifies(Orrery orrery, String id) {
    assertThat(await(orrery.audit(id)).verify(Optional.empty()).fault()).isEmpty();
  }

  static <T> T await(CompletionStage<T> stage) {
    return stage.toCompletableFuture().join();
  }
}
