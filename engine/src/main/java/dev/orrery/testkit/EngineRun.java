package dev.orrery.testkit;

import dev.orrery.api.Cancellation;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.Orrery;
import dev.orrery.api.Resumability;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.engine.operation.OperationInvocation;
import dev.orrery.engine.operation.PluginRegistry;
import dev.orrery.engine.operation.ResolvedOperation;
import dev.orrery.engine.read.replay.JournalEntry;
import dev.orrery.engine.simulation.EventLoop;
import dev.orrery.engine.simulation.MemoryStorage;
import dev.orrery.engine.simulation.SimulatedEngine;
import dev.orrery.engine.simulation.VirtualSystem;
import dev.orrery.engine.workflow.registry.WorkflowRegistry;
import dev.orrery.spi.storage.Catalog;
import dev.orrery.spi.storage.JournalRow;
import dev.orrery.testkit.SimulationSetup.WorkflowRun;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;

/** One engine's life in a simulation, on its own copy of the store. */
final class EngineRun implements AutoCloseable {
  static final String USER = "simulator";

  private static final double LOSS_RATE = 0.03;
  private static final double WRITE_FAILURE_RATE = 0.02;

  private final SimulationSetup setup;
  private final EventLoop loop;
  private final InvariantCheckers checkers;
  private final SimulatedEngine engine;
  private final List<CrashPoint> crashesToCome;
  private final CompletableFuture<Boolean> cancelDue = new CompletableFuture<>();

  /** Where every run of one simulation begins: the deployment, after the earlier workflows. */
  record Start(VirtualSystem system, MemoryStorage storage, List<String> warnings) {
    /** A run, after which every rule and crash must have named something. */
    SimulatedRun firstRun(SimulationSetup setup, WorkflowRun call) {
      SimulatedRun run = run(setup, call);
      if (setup.mayAddInstances(call)) {
        setup.checkAgainst(run::layouts);
      }
      return run;
    }

    SimulatedRun run(SimulationSetup setup, WorkflowRun call) {
      try (EngineRun run = new EngineRun(system, storage.copy(), setup)) {
        return run.execute(call, warnings);
      }
    }
  }

  static Start prepare(VirtualSystem system, SimulationSetup setup, WorkflowRun call) {
    SimulationSetup faultless =
        setup.with(
            changed -> {
              changed.crashes.clear();
              changed.randomFaults = false;
              changed.seed = 0;
            });
    MemoryStorage storage = setup.origin.history();
    setup.copies.forEach(audit -> DeploymentSource.Copy.restore(audit, storage));
    List<String> warnings = new ArrayList<>();
    try (EngineRun run = new EngineRun(system, storage, faultless)) {
      setup.uploads.forEach(
          (id, files) -> run.engine.await(orrery -> orrery.blueprints().upload(id, files, USER)));
      for (SimulationSetup.Beside other : setup.beside) {
        run.engine.await(
            orrery ->
                orrery.deployments().apply(other.id(), other.blueprint(), other.inputs(), USER));
      }
      setup.origin.deploy(run.engine, setup);
      if (!setup.mayAddInstances(call)) {
        setup.checkAgainst(() -> Stream.of(run.layout()));
      }
      for (WorkflowRun earlier : setup.prelude) {
        Optional<String> error = run.engine.execute(run.request(earlier)).error();
        error.ifPresent(
            why -> warnings.add("the " + earlier.workflow() + " before it failed: " + why));
        run.settle();
      }
    }
    return new Start(system, storage, warnings);
  }

  private EngineRun(VirtualSystem system, MemoryStorage storage, SimulationSetup setup) {
    this.setup = setup;
    List<JournalRow> rows = storage.rows();
    Instant start =
        rows.isEmpty() ? EventLoop.EPOCH : JournalEntry.read(rows.get(rows.size() - 1)).time();
    loop = system.begin(setup.seed, start);
    checkers = new InvariantCheckers(storage, setup.checkingReplay);
    crashesToCome = new ArrayList<>(setup.crashes);
    engine =
        new SimulatedEngine(
            system,
            loop,
            storage,
            setup.settings(),
            new WorkflowRegistry(
                setup.workflows, new PluginRegistry(List.copyOf(setup.plugins.values()))),
            new ScriptedOperations(setup, loop, checkers, this::performed),
            checkers);
  }

  private SimulatedRun execute(WorkflowRun call, List<String> earlierWarnings) {
    if (setup.randomFaults) {
      loop.loseMessages(LOSS_RATE);
      engine.failWrites(WRITE_FAILURE_RATE);
    }
    engine.crashAfterWriteIf(this::crashesAfterThisWrite);
    String id = engine.start(request(call)).id();
    setup.meanwhile.forEach(other -> engine.start(request(other)));
    ExecutionInfo execution = seeThrough(id);
    settle();
    if (setup.checkingReplay) {
      String own = execution.deploymentId();
      checkers
          .of(own)
          .listed(engine.await(orrery -> orrery.deployments().instances(own)), layout());
    }
    Stream<String> missed =
        crashesToCome.stream().map(crash -> "the moment for the crash " + crash + " never came");
    return new SimulatedRun(
        setup.seed,
        execution,
        layout(),
        engine.storage(),
        checkers,
        engine.writes(),
        engine.crashes(),
        Stream.concat(earlierWarnings.stream(), missed).toList());
  }

  /** Does what an operator would. Each call is made again after a crash. */
  private ExecutionInfo seeThrough(String id) {
    if (setup.cancel.isPresent()) {
      engine.await(
          orrery -> CompletableFuture.anyOf(cancelDue, drive(orrery, id).toCompletableFuture()));
      // One that has ended meanwhile is refused.
      Cancellation how = setup.cancel.get().how();
      engine.await(
          orrery -> orrery.executions().cancel(id, how, USER).handle((done, late) -> true));
    }
    ExecutionInfo ended = engine.await(orrery -> drive(orrery, id));
    if (!setup.resuming
        || engine.await(orrery -> orrery.executions().resumability(id))
            == Resumability.IMPOSSIBLE) {
      return ended;
    }
    engine.await(orrery -> orrery.executions().resume(id, true, USER));
    return engine.await(orrery -> drive(orrery, id));
  }

  /** After a crash, all that was cut off goes on together. */
  private CompletionStage<ExecutionInfo> drive(Orrery orrery, String id) {
    for (ExecutionInfo cutOff : engine.storage().catalog().unfinishedExecutions()) {
      if (!cutOff.id().equals(id)) {
        var unused = orrery.executions().drive(cutOff.id());
      }
    }
    return orrery.executions().drive(id);
  }

  /** Lets all end that the execution has set off in other deployments. */
  private void settle() {
    Catalog catalog = engine.storage().catalog();
    while (!catalog.notices().isEmpty() || !catalog.unfinishedExecutions().isEmpty()) {
      engine.await(
          orrery ->
              catalog.unfinishedExecutions().stream()
                  .findFirst()
                  .<CompletionStage<?>>map(first -> drive(orrery, first.id()))
                  .orElseGet(orrery.executions()::catchUp)
                  .thenCompose(done -> orrery.executions().whenIdle()));
    }
  }

  private boolean crashesAfterThisWrite() {
    if (setup.cancel.filter(cancel -> cancel.write() == engine.writes()).isPresent()) {
      cancelDue.complete(true);
    }
    boolean due = crashesToCome.removeIf(new CrashPoint.AfterWrite(engine.writes())::equals);
    for (InvariantChecker checker : checkers.all()) {
      List<InvariantChecker.Span> successes = checker.newSuccesses();
      due |=
          crashesToCome.removeIf(
              crash ->
                  crash instanceof CrashPoint.After after
                      && successes.stream()
                          .anyMatch(each -> checker.names(after.operation(), each)));
    }
    return due;
  }

  private void performed(OperationInvocation call) {
    ResolvedOperation operation = call.resolved();
    if (crashesToCome.removeIf(
        crash ->
            crash instanceof CrashPoint.During during
                && during.operation().matches(operation.ref(), operation.layout()))) {
      engine.die();
    }
  }

  private ExecutionRequest request(WorkflowRun call) {
    return ExecutionRequest.of(
            call.deploymentId().orElse(setup.origin.deploymentId()), call.workflow(), USER)
        .withParameters(call.parameters())
        .withForce(setup.forced)
        .withCustomParameters(setup.customParameters);
  }

  private Layout layout() {
    return new Layout(
        engine.await(orrery -> orrery.deployments().topology(setup.origin.deploymentId())));
  }

  @Override
  public void close() {
    engine.close();
  }
}
