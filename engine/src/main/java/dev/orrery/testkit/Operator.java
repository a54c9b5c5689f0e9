package dev.orrery.testkit;

import dev.orrery.api.Cancellation;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.Orrery;
import dev.orrery.api.Resumability;
import dev.orrery.engine.simulation.SimulatedEngine;
import dev.orrery.spi.storage.Catalog;
import dev.orrery.testkit.SimulationSetup.WorkflowRun;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/**
 * Does what a person would to see an execution through. The step that a crash cuts off is taken
 * again, with the next engine.
 */
record Operator(
    SimulatedEngine engine,
    SimulationSetup setup,
    RunState state,
    CompletableFuture<Boolean> cancelDue) {

  void carryOn(WorkflowRun call) {
    for (List<Runnable> steps = stepsOf(call); state.step < steps.size(); state.step++) {
      steps.get(state.step).run();
    }
  }

  private List<Runnable> stepsOf(WorkflowRun call) {
    List<Runnable> steps = new ArrayList<>();
    steps.add(() -> start(call));
    setup.meanwhile.forEach(other -> steps.add(() -> start(other)));
    if (setup.cancel.isPresent()) {
      steps.add(this::awaitTheTimeToCancel);
      steps.add(() -> cancel(setup.cancel.get().how()));
    }
    steps.add(this::awaitTheEnd);
    if (setup.resuming) {
      steps.addAll(List.of(this::askWhetherToResume, this::resume, this::awaitTheEnd));
    }
    steps.add(this::settle);
    return steps;
  }

  private void start(WorkflowRun call) {
    ExecutionRequest request = request(call);
    int before =
        state.executionsBefore.orElseGet(
            () -> catalog().executionsOf(request.deploymentId()).size());
    state.executionsBefore = OptionalInt.of(before);
    state.started.add(engine.awaitOnce(engine.startingAfter(before, request)).id());
    state.executionsBefore = OptionalInt.empty();
  }

  private void awaitTheTimeToCancel() {
    engine.awaitOnce(
        orrery -> CompletableFuture.anyOf(cancelDue, drive(orrery, id()).toCompletableFuture()));
  }

  /** One that has ended meanwhile is refused. */
  private void cancel(Cancellation how) {
    engine.awaitOnce(
        orrery ->
            orrery.executions().cancel(id(), how, EngineRun.USER).handle((done, late) -> true));
  }

  private void awaitTheEnd() {
    engine.awaitOnce(orrery -> drive(orrery, id()));
  }

  private void askWhetherToResume() {
    state.resumable =
        engine.awaitOnce(orrery -> orrery.executions().resumability(id()))
            != Resumability.IMPOSSIBLE;
  }

  private void resume() {
    if (state.resumable) {
      engine.awaitOnce(orrery -> orrery.executions().resume(id(), true, EngineRun.USER));
    }
  }

  /** Lets all end that the execution has set off in other deployments. */
  void settle() {
    while (!catalog().notices().isEmpty() || !catalog().unfinishedExecutions().isEmpty()) {
      engine.awaitOnce(
          orrery ->
              catalog().unfinishedExecutions().stream()
                  .findFirst()
                  .<CompletionStage<?>>map(first -> drive(orrery, first.id()))
                  .orElseGet(orrery.executions()::catchUp)
                  .thenCompose(done -> orrery.executions().whenIdle()));
    }
  }

  /** After a crash, all that was cut off goes on together. */
  private CompletionStage<ExecutionInfo> drive(Orrery orrery, String id) {
    for (ExecutionInfo cutOff : catalog().unfinishedExecutions()) {
      if (!cutOff.id().equals(id)) {
        var unused = orrery.executions().drive(cutOff.id());
      }
    }
    return orrery.executions().drive(id);
  }

  ExecutionRequest request(WorkflowRun call) {
    return ExecutionRequest.of(
            call.deploymentId().orElse(setup.origin.deploymentId()),
            call.workflow(),
            EngineRun.USER)
        .withParameters(call.parameters())
        .withForce(setup.forced)
        .withCustomParameters(setup.customParameters);
  }

  private String id() {
    return state.started.get(0);
  }

  private Catalog catalog() {
    return state.storage.catalog();
  }
}
