package dev.orrery.engine.service;

import dev.orrery.api.ExecutionLimits;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.WorkflowInfo;
import dev.orrery.dsl.api.Evaluator;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.engine.deployment.ExecutionSpec;
import dev.orrery.engine.deployment.Principal;
import dev.orrery.engine.instance.state.RetryPolicy;
import dev.orrery.engine.plugin.CommandEnvironments;
import dev.orrery.engine.read.functions.FunctionEnvironment;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.read.replay.StateLoader;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.vault.Vault;
import dev.orrery.engine.workflow.registry.WorkflowRegistry;
import dev.orrery.engine.workflow.update.UpdateParameters;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Turns a request into what an execution journals: its workflow, parameters and retries. */
public record ExecutionSpecFactory(
    WorkflowRegistry workflows,
    StateLoader stateLoader,
    ContentStore contents,
    FunctionEnvironment functions,
    Vault vault,
    CommandEnvironments environments,
    RetryPolicy defaultRetries,
    Supplier<String> executionIds,
    InstantSource clock) {
  String newId() {
    return executionIds.get();
  }

  List<WorkflowInfo> offeredBy(Plan plan) {
    return workflows.offeredBy(plan);
  }

  /** What follows a change of a producer's values has the environment of that change. */
  public ExecutionSpec refreshSpec(ExecutionRequest request, DeploymentReplay consumer) {
    String id = newId();
    Principal.named(request.requestedBy())
        .deploymentId()
        .flatMap(producer -> stateLoader.deploymentOf(producer).latest())
        .flatMap(cause -> environments.loanTo(cause.id()))
        .ifPresent(loan -> environments.lend(loan, id));
    return specOf(id, request, resolve(request, consumer), Optional.empty());
  }

  WorkflowRegistry.Resolved resolve(ExecutionRequest request, DeploymentReplay replay) {
    Layout layout = contents.layout(replay.deployment().topology());
    return workflows.resolve(
        layout.plan(),
        new Evaluator(layout, functions.factsOf(replay)),
        request,
        vault.of(request.deploymentId()));
  }

  /** The engine's workflow of that name, even if the blueprint has one of its own. */
  WorkflowRegistry.Resolved resolveRegistered(ExecutionRequest request) {
    return workflows.resolveRegistered(request, vault.of(request.deploymentId()));
  }

  ExecutionSpec specOf(
      String id,
      ExecutionRequest request,
      WorkflowRegistry.Resolved workflow,
      Optional<String> reason) {
    return new ExecutionSpec(
        id,
        request.workflowId(),
        workflow.implementation(),
        workflow.parameters(),
        retriesOf(request),
        request.requestedBy(),
        reason,
        request.causedBy(),
        clock.instant(),
        request
            .idempotencyKey()
            .map(any -> IdempotencyKeys.digestOf(request, workflow.parameters())),
        request.timeLimit(),
        workflow
            .blueprint()
            .filter(any -> UpdateParameters.blueprintIdIn(workflow.parameters()).isPresent()));
  }

  /** It refuses any of the request's limits that makes no sense. */
  RetryPolicy retriesOf(ExecutionRequest request) {
    var asked =
        new ExecutionLimits(
            request.timeLimit(), request.taskRetries(), request.taskRetryInterval());
    return new RetryPolicy(
        asked.taskRetries().orElse(defaultRetries.limit()),
        asked.taskRetryInterval().orElse(defaultRetries.interval()));
  }
}
