package dev.orrery.app.world;

import com.typesafe.config.ConfigFactory;
import dev.orrery.api.Arguments;
import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.Orrery;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.engine.operation.OperationInvocation;
import dev.orrery.engine.runtime.EngineSettings;
import dev.orrery.engine.runtime.StateObserver;
import dev.orrery.engine.simulation.EventLoop;
import dev.orrery.engine.simulation.MemoryStorage;
import dev.orrery.engine.simulation.ResourceLedger;
import dev.orrery.engine.simulation.SimulatedEngine;
import dev.orrery.engine.simulation.VirtualRunner;
import dev.orrery.engine.simulation.VirtualSystem;
import dev.orrery.engine.workflow.registry.WorkflowRegistry;
import dev.orrery.plugins.proxy.ExtensionsPlugin;
import dev.orrery.plugins.proxy.ProxyPlugin;
import dev.orrery.plugins.proxy.UtilitiesPlugin;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.Plugin;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/** The real engine and its real plugins for composition, on virtual time, over a model world. */
final class ModelEngine implements AutoCloseable {
  static final String USER = "tester";
  private static final VirtualSystem SYSTEM = new VirtualSystem();
  private static final EngineSettings SETTINGS = EngineSettings.of(ConfigFactory.empty());
  private static final List<Plugin> PLUGINS =
      List.of(new ExtensionsPlugin(), new ProxyPlugin(), new UtilitiesPlugin());

  final ModelResources world = new ModelResources();
  private final ResourceLedger ledger = new ResourceLedger();
  private final EventLoop loop;
  private final SimulatedEngine sandbox;

  ModelEngine(long seed) {
    loop = SYSTEM.begin(seed, EventLoop.EPOCH);
    sandbox =
        new SimulatedEngine(
            SYSTEM,
            loop,
            new MemoryStorage(),
            SETTINGS,
            new WorkflowRegistry(List.of()),
            call -> new VirtualRunner.StubResult(play(call), Duration.ZERO),
            new StateObserver() {});
  }

  private Outcome play(OperationInvocation call) throws Exception {
    for (Plugin plugin : PLUGINS) {
      if (plugin.name().equals(call.plugin())) {
        return plugin.run(call);
      }
    }
    return world.run(call);
  }

  <T> T await(Function<Orrery, CompletionStage<T>> call) {
    return sandbox.await(call);
  }

  void upload(String id, Bundle bundle) {
    await(orrery -> orrery.blueprints().upload(id, bundle, USER));
  }

  void create(String id, Bundle bundle, String inputs) {
    await(orrery -> orrery.deployments().apply(id, bundle, arguments(inputs), USER));
  }

  /** From JSON in which single quotes stand for double ones. */
  static Arguments arguments(String json) {
    return Arguments.of((Value.Dict) ValueJson.parse(json.replace('\'', '"')));
  }

  String start(String id, String workflow, String parameters) {
    ExecutionRequest request =
        ExecutionRequest.of(id, workflow, USER)
            .withParameters(arguments(parameters))
            .withTaskRetries(1);
    return sandbox.start(request).id();
  }

  void runFor(int writes) {
    int until = sandbox.writes() + writes;
    loop.runUntil(
        () ->
            sandbox.writes() >= until
                || sandbox.storage().catalog().unfinishedExecutions().isEmpty());
  }

  /** Lets an execution end, and all that it has set off. */
  ExecutionInfo finish(String executionId) {
    ExecutionInfo ended = await(orrery -> orrery.executions().drive(executionId));
    settle();
    return ended;
  }

  void settle() {
    await(orrery -> orrery.executions().whenIdle());
  }

  ExecutionInfo execute(String id, String workflow, String parameters) {
    return finish(start(id, workflow, parameters));
  }

  /** What the shipped model has found since this was last asked. */
  List<String> resourceProblems() {
    return ledger.afterExecutions(sandbox.storage());
  }

  List<String> deploymentIds() {
    return sandbox.storage().catalog().deployments().stream().map(DeploymentInfo::id).toList();
  }

  List<NodeInstanceInfo> instances(String id) {
    return await(orrery -> orrery.deployments().instances(id));
  }

  Layout layout(String id) {
    return new Layout(await(orrery -> orrery.deployments().topology(id)));
  }

  @Override
  public void close() {
    sandbox.close();
  }
}
