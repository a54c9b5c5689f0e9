package dev.orrery.testkit;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.Orrery;
import dev.orrery.api.Resumability;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.engine.operation.Call;
import dev.orrery.engine.operation.Roster;
import dev.orrery.engine.operation.Site;
import dev.orrery.engine.replay.Entry;
import dev.orrery.engine.virtual.Loop;
import dev.orrery.engine.virtual.MemoryStorage;
import dev.orrery.engine.virtual.Sandbox;
import dev.orrery.engine.virtual.VirtualSystem;
import dev.orrery.engine.workflow.Workflows;
import dev.orrery.spi.storage.Catalog;
import dev.orrery.spi.storage.JournalRow;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.Stream;

/** One engine's life in a simulation, on its own copy of the store. */
final class Trial implements AutoCloseable {
  static final String USER = "simulator";

  private static final double LOSS_RATE = 0.03;
  private static final double WRITE_FAILURE_RATE = 0.02;

  private final Setup setup;
  private final Loop loop;
  private final Witnesses witnesses;
  private final Sandbox sandbox;
  private final List<Crash> crashesToCome;
  private final CompletableFuture<Boolean> cancelDue = new CompletableFuture<>();

  /** Where every run of one simulation begins: the deployment, after the earlier workflows. */
  record Start(VirtualSystem system, MemoryStorage storage, List<String> warnings) {
    /** A run, after which every rule and crash must have named something. */
    SimulatedRun firstRun(Setup setup, Setup.Asked call) {
      SimulatedRun run = run(setup, call);
      if (setup.mayAddInstances(call)) {
        setup.checkAgainst(run::layouts);
      }
      return run;
    }

    SimulatedRun run(Setup setup, Setup.Asked call) {
      try (Trial trial = new Trial(system, storage.copy(), setup)) {
        return trial.execute(call, warnings);
      }
    }
  }

  static Start prepare(VirtualSystem system, Setup setup, Setup.Asked call) {
    Setup calm =
        setup.with(
            changed -> {
              changed.crashes.clear();
              changed.randomFaults = false;
              changed.seed = 0;
            });
    MemoryStorage storage = setup.origin.history();
    setup.copies.forEach(audit -> Origin.Copy.restore(audit, storage));
    List<String> warnings = new ArrayList<>();
    try (Trial trial = new Trial(system, storage, calm)) {
      setup.uploads.forEach(
          (id, files) ->
              trial.sandbox.await(orrery -> orrery.blueprints().upload(id, files, USER)));
      for (Setup.Beside other : setup.beside) {
        trial.sandbox.await(
            orrery ->
                orrery.deployments().apply(other.id(), other.blueprint(), other.inputs(), USER));
      }
      setup.origin.deploy(trial.sandbox, setup);
      if (!setup.mayAddInstances(call)) {
        setup.checkAgainst(() -> Stream.of(trial.layout()));
      }
      for (Setup.Asked earlier : setup.prelude) {
        trial
            .sandbox
            .execute(trial.request(earlier))
            .error()
            .ifPresent(
                error -> warnings.add("the " + earlier.workflow() + " before it failed: " + error));
        trial.settle();
      }
    }
    return new Start(system, storage, warnings);
  }

  private Trial(VirtualSystem system, MemoryStorage storage, Setup setup) {
    this.setup = setup;
    List<JournalRow> rows = storage.rows();
    loop =
        system.begin(
            setup.seed, rows.isEmpty() ? Loop.EPOCH : Entry.read(rows.get(rows.size() - 1)).time());
    witnesses = new Witnesses(storage, setup.checkingReplay);
    crashesToCome = new ArrayList<>(setup.crashes);
    sandbox =
        new Sandbox(
            system,
            loop,
            storage,
            setup.settings(),
            new Workflows(setup.workflows, new Roster(List.copyOf(setup.plugins.values()))),
            new Cast(setup, loop, witnesses, this::performed),
            witnesses);
  }

  private SimulatedRun execute(Setup.Asked call, List<String> earlierWarnings) {
    if (setup.randomFaults) {
      loop.loseMessages(LOSS_RATE);
      sandbox.failWrites(WRITE_FAILURE_RATE);
    }
    sandbox.crashAfterWriteIf(this::crashesAfterThisWrite);
    String id = sandbox.start(request(call)).id();
    setup.meanwhile.forEach(other -> sandbox.start(request(other)));
    ExecutionInfo execution = seeThrough(id);
    settle();
    if (setup.checkingReplay) {
      witnesses
          .of(execution.deploymentId())
          .listed(
              sandbox.await(orrery -> orrery.deployments().instances(execution.deploymentId())),
              layout());
    }
    Stream<String> missed =
        crashesToCome.stream().map(crash -> "the moment for the crash " + crash + " never came");
    return new SimulatedRun(
        setup.seed,
        execution,
        layout(),
        sandbox.storage(),
        witnesses,
        sandbox.writes(),
        sandbox.crashes(),
        Stream.concat(earlierWarnings.stream(), missed).toList());
  }

  /** Does what an operator would. Each call is made again after a crash. */
  private ExecutionInfo seeThrough(String id) {
    if (setup.cancel.isPresent()) {
      sandbox.await(
          orrery -> CompletableFuture.anyOf(cancelDue, drive(orrery, id).toCompletableFuture()));
      // One that has ended meanwhile is refused.
      sandbox.await(
          orrery ->
              orrery
                  .executions()
                  .cancel(id, setup.cancel.get().how(), USER)
                  .handle((asked, late) -> true));
    }
    ExecutionInfo ended = sandbox.await(orrery -> drive(orrery, id));
    if (!setup.resuming
        || sandbox.await(orrery -> orrery.executions().resumability(id))
            == Resumability.IMPOSSIBLE) {
      return ended;
    }
    sandbox.await(orrery -> orrery.executions().resume(id, true, USER));
    return sandbox.await(orrery -> drive(orrery, id));
  }

  /** After a crash, all that was cut off goes on together. */
  private CompletionStage<ExecutionInfo> drive(Orrery orrery, String id) {
    for (ExecutionInfo cutOff : sandbox.storage().catalog().unfinishedExecutions()) {
      if (!cutOff.id().equals(id)) {
        var unused = orrery.executions().drive(cutOff.id());
      }
    }
    return orrery.executions().drive(id);
  }

  /** Lets all end that the execution has set off in other deployments. */
  private void settle() {
    Catalog catalog = sandbox.storage().catalog();
    while (!catalog.notices().isEmpty() || !catalog.unfinishedExecutions().isEmpty()) {
      sandbox.await(
          orrery ->
              catalog.unfinishedExecutions().stream()
                  .findFirst()
                  .<CompletionStage<?>>map(first -> drive(orrery, first.id()))
                  .orElseGet(orrery.executions()::catchUp)
                  .thenCompose(done -> orrery.executions().whenIdle()));
    }
  }

  private boolean crashesAfterThisWrite() {
    if (setup.cancel.filter(cancel -> cancel.write() == sandbox.writes()).isPresent()) {
      cancelDue.complete(true);
    }
    boolean due = crashesToCome.removeIf(new Crash.AfterWrite(sandbox.writes())::equals);
    for (Witness witness : witnesses.all()) {
      List<Witness.Span> successes = witness.newSuccesses();
      due |=
          crashesToCome.removeIf(
              crash ->
                  crash instanceof Crash.After after
                      && successes.stream()
                          .anyMatch(each -> witness.names(after.operation(), each)));
    }
    return due;
  }

  private void performed(Call call) {
    Site site = call.site();
    if (crashesToCome.removeIf(
        crash ->
            crash instanceof Crash.During during
                && during.operation().matches(site.ref(), site.layout()))) {
      sandbox.die();
    }
  }

  private ExecutionRequest request(Setup.Asked call) {
    return ExecutionRequest.of(
            call.deploymentId().orElse(setup.origin.deploymentId()), call.workflow(), USER)
        .withParameters(call.parameters())
        .withForce(setup.forced)
        .withCustomParameters(setup.customParameters);
  }

  private Layout layout() {
    return new Layout(
        sandbox.await(orrery -> orrery.deployments().topology(setup.origin.deploymentId())));
  }

  @Override
  public void close() {
    sandbox.close();
  }
}
