package dev.orrery.engine;

import static org.assertj.core.api.Assertions.assertThat;

import com.typesafe.config.ConfigFactory;
import dev.orrery.api.Arguments;
import dev.orrery.api.Cancellation;
import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.Orrery;
import dev.orrery.api.audit.Audit;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.operation.OperationInvocation;
import dev.orrery.engine.runtime.EngineSettings;
import dev.orrery.engine.runtime.StateObserver;
import dev.orrery.engine.simulation.EventLoop;
import dev.orrery.engine.simulation.MemoryStorage;
import dev.orrery.engine.simulation.SimulatedEngine;
import dev.orrery.engine.simulation.VirtualRunner;
import dev.orrery.engine.simulation.VirtualSystem;
import dev.orrery.engine.workflow.registry.WorkflowRegistry;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.RuntimeProperties;
import dev.orrery.spi.plugin.Subject;
import dev.orrery.spi.storage.JournalRow;
import dev.orrery.spi.workflow.Workflow;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * The real engine on virtual time, with one deployment. Blueprints map operations to {@code
 * test.NAME}; a task with no handler succeeds at once.
 */
public final class EngineFixture implements AfterEachCallback {
  public static final String ID = "demo";
  private static final VirtualSystem SYSTEM = new VirtualSystem();
  private static final String HEADER =
      """
      tosca_definitions_version: cloudify_dsl_1_5
      imports: [cloudify/types/types.yaml]
      plugins:
        test: {executor: central_deployment_agent, install: false}
      """;

  /** What a task does. */
  public interface Task {
    Outcome run(Invocation invocation) throws Exception;
  }

  /** One call of a task. */
  public record Run(String label, Instant at, Invocation invocation) {}

  private final Map<String, Task> tasks = new HashMap<>();
  private final Map<String, Duration> durations = new HashMap<>();
  private final List<Workflow> workflows = new ArrayList<>();
  private final List<Run> runs = new ArrayList<>();
  private EventLoop loop;
  private String settings = "";
  private SimulatedEngine sandbox;

  public EngineFixture task(String name, Task task) {
    tasks.put(name, task);
    return this;
  }

  public EngineFixture taking(String name, Duration duration) {
    durations.put(name, duration);
    return this;
  }

  public EngineFixture configured(String others) {
    settings = others;
    return this;
  }

  public EngineFixture workflow(Workflow workflow) {
    workflows.add(workflow);
    return this;
  }

  /** Begins again, with an empty store. */
  public EngineFixture begin(long seed) {
    afterEach(null);
    runs.clear();
    loop = SYSTEM.begin(seed, EventLoop.EPOCH);
    sandbox =
        new SimulatedEngine(
            SYSTEM,
            loop,
            new MemoryStorage(),
            EngineSettings.of(ConfigFactory.parseString(settings)),
            new WorkflowRegistry(workflows),
            this::perform,
            new StateObserver() {});
    return this;
  }

  private VirtualRunner.StubResult perform(OperationInvocation call) throws Exception {
    runs.add(new Run(label(call), loop.instant(), call));
    Outcome outcome = tasks.getOrDefault(call.task(), any -> Outcome.done()).run(call);
    return new VirtualRunner.StubResult(
        outcome, durations.getOrDefault(call.task(), Duration.ZERO));
  }

  /** {@code web.create}, or {@code web>db.source.establish}. */
  private static String label(OperationInvocation call) {
    String name = call.operation().substring(call.operation().lastIndexOf('.') + 1);
    return call.subject() instanceof Subject.OfRelationship link
        ? "%s>%s.%s.%s"
            .formatted(link.source().nodeId(), link.target().nodeId(), link.side().label(), name)
        : call.subject().runner().nodeId() + "." + name;
  }

  /** Writes a blueprint, which needs no header, into a folder. */
  public static Bundle bundle(Path folder, String blueprint) {
    try {
      Path main = Files.writeString(folder.resolve("blueprint.yaml"), HEADER + blueprint);
      SortedMap<String, Path> files = new TreeMap<>();
      try (Stream<Path> all = Files.list(folder)) {
        all.forEach(file -> files.put(file.getFileName().toString(), file));
      }
      return new Bundle(main, files);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public DeploymentInfo deploy(Path folder, String blueprint) {
    return apply(bundle(folder, blueprint), Arguments.none());
  }

  public DeploymentInfo apply(Bundle bundle, Arguments inputs) {
    return await(orrery -> orrery.deployments().apply(ID, bundle, inputs, "tester")).value();
  }

  public static ExecutionRequest request(String workflow) {
    return ExecutionRequest.of(ID, workflow, "tester")
        .withTaskRetries(2)
        .withTaskRetryInterval(Duration.ofSeconds(10));
  }

  public ExecutionInfo execute(String workflow) {
    return execute(request(workflow));
  }

  public ExecutionInfo execute(String workflow, String parameters) {
    return execute(request(workflow).withParameters(Arguments.of((Value.Dict) json(parameters))));
  }

  public ExecutionInfo execute(ExecutionRequest request) {
    return sandbox().execute(request);
  }

  /** Starts a workflow, and lets it run until a task of that label has been called. */
  public String startUntil(String workflow, String label) {
    String id = await(orrery -> orrery.executions().start(request(workflow))).id();
    loop.runUntil(() -> labels().contains(label));
    return id;
  }

  /** Cancels an execution, and lets it end. */
  public ExecutionInfo cancel(String id, Cancellation how) {
    await(orrery -> orrery.executions().cancel(id, how, "tester"));
    return drive(id);
  }

  /** Resumes an execution, and lets it end. */
  public ExecutionInfo resume(String id, boolean reset) {
    await(orrery -> orrery.executions().resume(id, reset, "tester"));
    return drive(id);
  }

  /** Checks the seals, and that every event was legal. */
  public void assertVerifies() {
    assertThat(await(orrery -> orrery.audit(ID)).verify(Optional.empty()).fault()).isEmpty();
  }

  public ExecutionInfo drive(String id) {
    return await(orrery -> orrery.executions().drive(id));
  }

  public <T> T await(Function<Orrery, CompletionStage<T>> call) {
    return sandbox().await(call);
  }

  public SimulatedEngine sandbox() {
    if (sandbox == null) {
      begin(1);
    }
    return sandbox;
  }

  public EventLoop loop() {
    return loop;
  }

  public List<Run> runs() {
    return runs;
  }

  public List<Run> runs(String label) {
    return runs.stream().filter(run -> run.label().equals(label)).toList();
  }

  public List<String> labels() {
    return runs.stream().map(Run::label).toList();
  }

  public List<NodeInstanceInfo> instances() {
    return await(orrery -> orrery.deployments().instances(ID));
  }

  public List<NodeInstanceInfo> instances(String nodeId) {
    return instances().stream().filter(each -> each.nodeId().equals(nodeId)).toList();
  }

  public NodeInstanceInfo instance(String nodeId) {
    return instances(nodeId).get(0);
  }

  public List<JournalRow> journal() {
    return List.copyOf(sandbox().storage().rows());
  }

  /** JSON in which single quotes stand for double ones. */
  public static Value json(String text) {
    return ValueJson.parse(text.replace('\'', '"'));
  }

  public static RuntimeProperties own(Invocation invocation) {
    return invocation.subject().runner().runtimeProperties();
  }

  /** Reads a number, which is 0 if absent, and writes the next. */
  public static void raise(RuntimeProperties properties, String key) {
    Value count = properties.get(ValuePath.of(key)).orElse(Value.of(0));
    properties.set(ValuePath.of(key), Value.of(((Value.Int) count).value().longValue() + 1));
  }

  @Override
  public void afterEach(ExtensionContext context) {
    if (sandbox != null) {
      sandbox.close();
    }
  }

  public static List<JournalRow> rowsOf(Audit audit) {
    List<JournalRow> rows = new ArrayList<>();
    audit.rows(rows::add);
    return rows;
  }
}
