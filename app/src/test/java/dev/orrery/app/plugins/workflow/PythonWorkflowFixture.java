package dev.orrery.app.plugins.workflow;

import static dev.orrery.rest.support.Futures.await;

import dev.orrery.api.Activity;
import dev.orrery.api.Arguments;
import dev.orrery.api.Cancellation;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.Orrery;
import dev.orrery.app.fixture.OrreryProcess;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.persistence.api.Storages;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.Plugin;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;

/**
 * A real engine that runs Python workflows over a host with two web servers and a database. Every
 * operation is labelled by its kwarg {@code tag}, or else as {@code NODE.OPERATION}; it returns the
 * label, and leaves it in the runtime property {@code last}.
 */
final class PythonWorkflowFixture implements AutoCloseable {
  private static final String PRELUDE =
      """
      import os, time
      from cloudify.workflows import api, ctx, parameters
      db, = ctx.get_node("db").instances
      def op(tag): return db.execute_operation("test.op", kwargs={"tag": tag})
      """;
  private static final String BLUEPRINT =
      """
      tosca_definitions_version: cloudify_dsl_1_3
      imports: [cloudify/types/types.yaml]
      plugins:
        probe: {executor: central_deployment_agent, install: false}
      node_templates:
        vm:
          type: cloudify.nodes.Compute
          properties: {install_agent: false, ip: 10.0.0.1}
        db:
          type: cloudify.nodes.Root
          interfaces:
            test: {op: probe.op, twin: probe.op, fixed: {implementation: probe.op, inputs: {tag: old}}}
            other: {twin: probe.op}
        web:
          type: cloudify.nodes.Root
          capabilities: {scalable: {properties: {default_instances: 2, max_instances: 4}}}
          interfaces:
            cloudify.interfaces.lifecycle: {create: probe.op, delete: probe.op}
          relationships:
            - {type: cloudify.relationships.contained_in, target: vm}
            - type: cloudify.relationships.connected_to
              target: db
              source_interfaces: {test: {link: probe.op}}
              target_interfaces: {test: {link: probe.op}}
      workflows:
        flow:
          mapping: flow.py
          parameters: {size: {type: integer, default: 3}, folder: {default: "%s"}, api_token: {default: a-default}}
      """;

  /** The labels of the attempts, in order. */
  final List<String> ran = new CopyOnWriteArrayList<>();

  /** The labels whose attempts fail. */
  final Set<String> failing = ConcurrentHashMap.newKeySet();

  /** The labels whose attempts wait for a latch. */
  final Map<String, CountDownLatch> held = new ConcurrentHashMap<>();

  private final Path home;
  private Orrery orrery;
  private int deployments;
  private String executionId = "";

  PythonWorkflowFixture(Path home) {
    this.home = home;
    orrery = open();
  }

  private Orrery open() {
    Plugin probe =
        new Plugin() {
          @Override
          public String name() {
            return "probe";
          }

          @Override
          public Outcome run(Invocation call) throws InterruptedException {
            return attempt(call);
          }
        };
    return Orrery.builder().storage(Storages.inFolder(home.resolve("data"))).plugin(probe).build();
  }

  private Outcome attempt(Invocation call) throws InterruptedException {
    String label =
        call.inputs()
            .get("tag")
            .map(Value::display)
            .orElse(
                call.subject().runner().nodeId()
                    + "."
                    + call.operation().replace("cloudify.interfaces.lifecycle.", ""));
    CountDownLatch latch = held.getOrDefault(label, new CountDownLatch(0));
    ran.add(label);
    latch.await();
    call.subject().runner().runtimeProperties().set(ValuePath.of("last"), Value.of(label));
    return failing.contains(label) ? Outcome.failed("no " + label) : Outcome.done(Value.of(label));
  }

  /** The script's parameter {@code folder}. */
  Path folder() {
    return home.resolve(deploymentId());
  }

  /** Starts the script on a new deployment, with one retry for each operation. */
  void start(String script) throws IOException {
    deployments++;
    ran.clear();
    Files.createDirectory(folder());
    Path main =
        Files.writeString(folder().resolve("blueprint.yaml"), BLUEPRINT.formatted(folder()));
    Path flow = Files.writeString(folder().resolve("flow.py"), PRELUDE + script);
    Bundle bundle =
        new Bundle(main, new TreeMap<>(Map.of("blueprint.yaml", main, "flow.py", flow)));
    await(orrery.deployments().apply(deploymentId(), bundle, Arguments.none(), "tester"));
    ExecutionRequest request =
        ExecutionRequest.of(deploymentId(), "flow", "tester")
            .withTaskRetries(1)
            .withTaskRetryInterval(Duration.ZERO);
    executionId = await(orrery.executions().start(request)).id();
  }

  ExecutionInfo run(String script) throws IOException {
    start(script);
    return drive();
  }

  ExecutionInfo drive() {
    return await(orrery.executions().drive(executionId));
  }

  /** Lets every operation succeed, and resumes. */
  ExecutionInfo resume() {
    startResume();
    return drive();
  }

  void startResume() {
    failing.clear();
    ran.clear();
    await(orrery.executions().resume(executionId, true, "tester"));
  }

  void cancel(Cancellation how) {
    await(orrery.executions().cancel(executionId, how, "tester"));
  }

  /** Closes the engine once an attempt that is held has begun, and opens another. */
  void crashIn(String label) throws InterruptedException {
    awaitAttempt(label);
    orrery.close();
    held.clear();
    orrery = open();
  }

  void awaitAttempt(String label) throws InterruptedException {
    OrreryProcess.await(() -> ran.contains(label));
  }

  void awaitFile(String name) throws InterruptedException {
    OrreryProcess.await(() -> Files.exists(folder().resolve(name)));
  }

  List<Activity> activities() {
    List<Activity> read = new ArrayList<>();
    await(orrery.activities().readExecution(executionId, read::add));
    return read;
  }

  List<String> log() {
    return activities().stream().filter(Activity::isLogLine).map(Activity::message).toList();
  }

  List<NodeInstanceInfo> instances(String nodeId) {
    return await(orrery.deployments().instances(deploymentId())).stream()
        .filter(each -> each.nodeId().equals(nodeId))
        .toList();
  }

  /** The bytes of the store's files, as text. */
  String storedText() throws IOException {
    StringBuilder text = new StringBuilder();
    try (Stream<Path> files = Files.list(home.resolve("data"))) {
      for (Path file : files.filter(it -> it.toString().endsWith(".db")).toList()) {
        text.append(Files.readString(file, StandardCharsets.ISO_8859_1));
      }
    }
    return text.toString();
  }

  void createSecret(String key) {
    await(orrery.secrets().create(key, "a value", false, "tester"));
  }

  String deploymentId() {
    return "d" + deployments;
  }

  @Override
  public void close() {
    orrery.close();
  }
}
