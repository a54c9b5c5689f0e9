package dev.orrery.engine.service;

import dev.orrery.api.Accepted;
import dev.orrery.api.BlueprintInfo;
import dev.orrery.api.CommandEnvironment;
import dev.orrery.api.Digest;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.Refusal;
import dev.orrery.api.update.FileChange;
import dev.orrery.api.update.StartedUpdate;
import dev.orrery.api.update.UpdatePreview;
import dev.orrery.api.update.UpdateRequest;
import dev.orrery.api.update.UpdateSettings;
import dev.orrery.dsl.api.Diagnostics;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.bundle.CompiledBundle;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.Revision;
import dev.orrery.engine.execution.HeapBudget;
import dev.orrery.engine.execution.ScheduleCheck;
import dev.orrery.engine.instance.state.InstanceStates;
import dev.orrery.engine.read.functions.BlueprintLabels;
import dev.orrery.engine.read.functions.FunctionEnvironment;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.read.replay.StateLoader;
import dev.orrery.engine.revision.SecretMarks;
import dev.orrery.engine.runtime.DeploymentClient;
import dev.orrery.engine.store.content.BlueprintDraft;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.content.FileChanges;
import dev.orrery.engine.store.content.StoredFileList;
import dev.orrery.engine.store.vault.Vault;
import dev.orrery.engine.workflow.lifecycle.CurrentInstances;
import dev.orrery.engine.workflow.update.DeploymentBeforeUpdate;
import dev.orrery.engine.workflow.update.PlanTransition;
import dev.orrery.engine.workflow.update.PreviewBuilder;
import dev.orrery.engine.workflow.update.Update;
import dev.orrery.engine.workflow.update.UpdateParameters;
import dev.orrery.spi.storage.Recording;
import dev.orrery.spi.workflow.BlueprintVersion;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;

/** Previews and starts updates. A request is checked as a preview is, before anything is stored. */
public record LocalUpdates(
    DeploymentClient client,
    StateLoader stateLoader,
    ContentStore contents,
    FunctionEnvironment functions,
    Vault vault,
    SecretMarks secretMarks,
    HeapBudget heap,
    ScheduleCheck scheduleCheck,
    LocalBlueprints blueprints,
    LocalSchedules schedules,
    ExecutionSpecFactory specs,
    LocalExecutions executions) {

  /**
   * The blueprint that a request leads to.
   *
   * @param store uploads it, if it is not stored yet
   */
  private record Target(
      BlueprintVersion version,
      Plan plan,
      StoredFileList files,
      Set<String> leftOut,
      Diagnostics warnings,
      Runnable store) {
    String id() {
      return version.id();
    }
  }

  private record Checked(Target target, Deployment state, UpdatePreview preview) {}

  CompletionStage<Accepted<UpdatePreview>> preview(UpdateRequest request, UpdateSettings settings) {
    return client
        .call(() -> check(request, settings))
        .thenApply(checked -> new Accepted<>(checked.preview(), checked.target().warnings()));
  }

  CompletionStage<Accepted<StartedUpdate>> start(
      UpdateRequest request, UpdateSettings settings, Optional<CommandEnvironment> environment) {
    return client
        .call(() -> check(request, settings))
        .thenCompose(
            checked ->
                start(checked, request, settings, environment)
                    .thenApply(started -> new StartedUpdate(checked.preview(), started))
                    .thenApply(update -> new Accepted<>(update, checked.target().warnings())));
  }

  private CompletionStage<ExecutionInfo> start(
      Checked checked,
      UpdateRequest request,
      UpdateSettings settings,
      Optional<CommandEnvironment> environment) {
    ExecutionRequest untimed =
        execution(request, settings, checked.target()).withQueue(settings.queue());
    ExecutionRequest execution = settings.timeLimit().map(untimed::withTimeLimit).orElse(untimed);
    // The engine's own workflow runs, even if the blueprint has one of that name.
    return executions.startOnce(
        execution,
        () -> List.of(specs.resolveRegistered(execution).parameters(), checked.target().files()),
        () -> upload(checked, execution),
        replay -> specs.resolveRegistered(execution).of(checked.target().version()),
        environment);
  }

  private void upload(Checked checked, ExecutionRequest execution) {
    Optional<Refusal> busy = checked.state().busy();
    if (busy.isPresent() && !execution.queue() && !checked.state().isFreeButForHousekeeping()) {
      throw busy.get();
    }
    var unused = specs.retriesOf(execution);
    checked.target().store().run();
  }

  private Checked check(UpdateRequest request, UpdateSettings settings) {
    String id = request.deploymentId();
    DeploymentReplay replay = stateLoader.of(id);
    Deployment state = replay.deployment().orMissing(id);
    Revision revision = state.revision().orElseThrow();
    Target target =
        settings
            .toRevision()
            .map(number -> state.history().require(number).content())
            .map(earlier -> stored(earlier.blueprintId(), earlier.plan(), earlier.files()))
            .orElseGet(() -> targetOf(request, revision));
    Layout before = contents.layout(revision.topology());
    InstanceStates states = replay.states();
    DeploymentBeforeUpdate current =
        new DeploymentBeforeUpdate(
            instancesOf(replay, contents),
            revision.ofPlan(),
            functions.factsOf(replay),
            vault.of(id),
            secretMarks.of(id, states::of),
            number -> state.history().require(number).content().ofPlan());
    PlanTransition transition =
        PlanTransition.sketch(current, target.plan(), optionsOf(request, settings, target));
    heap.requireRoomFor(transition.after().topology());
    scheduleCheck.check(id, transition.after(), states, transition.foreseen());
    var unusedLabels =
        new BlueprintLabels(functions, replay.info()).leaving(before).adopting(transition.after());
    List<FileChange> files =
        FileChanges.between(
            contents.files(revision.files()).without(target.leftOut()),
            target.files(),
            target.plan());
    var unused =
        schedules.prepare(
            replay.info(), before.plan(), transition.after().topology(), request.requestedBy());
    return new Checked(
        target,
        state,
        PreviewBuilder.of(transition, id, revision.blueprintId(), target.id(), files));
  }

  static CurrentInstances instancesOf(DeploymentReplay replay, ContentStore contents) {
    InstanceStates states = replay.states();
    return new CurrentInstances(
        contents.layout(replay.deployment().topology()),
        instance -> states.of(instance).state(),
        instance -> states.of(instance).systemProperties(),
        earlier -> contents.layout(earlier.topology()));
  }

  private Target targetOf(UpdateRequest request, Revision present) {
    if (request.files().isPresent()) {
      return onDisk(request, request.files().get(), present);
    }
    return request
        .blueprintId()
        .map(blueprints::require)
        .map(info -> stored(info.id(), info.plan(), info.files()))
        .orElseGet(() -> stored(present.blueprintId(), present.plan(), present.files()));
  }

  private Target stored(String id, Digest plan, Digest files) {
    return new Target(
        new BlueprintVersion(id, plan, files),
        contents.plan(plan),
        contents.files(files),
        Set.of(),
        new Diagnostics(List.of()),
        () -> {});
  }

  private Target onDisk(UpdateRequest request, Bundle bundle, Revision present) {
    String deploymentId = request.deploymentId();
    Accepted<CompiledBundle> compiled = blueprints.compileFor(deploymentId, bundle);
    BlueprintDraft draft = BlueprintDraft.of(compiled.value());
    String id = request.blueprintId().orElseGet(() -> idFor(draft, deploymentId, present));
    IdRules.check("blueprint", id);
    if (!canHold(id, draft, deploymentId)) {
      throw LocalBlueprints.taken(id);
    }
    Runnable store =
        () -> {
          if (id.equals(deploymentId)) {
            blueprints.uploadFor(id, compiled.value(), request.requestedBy());
          } else if (!holds(id, draft)) {
            blueprints.add(id, compiled.value(), request.requestedBy(), Recording::new);
          }
        };
    Digest files =
        blueprints
            .find(id)
            .filter(other -> draft.matches(other, contents))
            .map(BlueprintInfo::files)
            .orElse(draft.files());
    return new Target(
        new BlueprintVersion(id, draft.plan(), files),
        compiled.value().plan(),
        draft.list(),
        draft.leftOut(),
        compiled.warnings(),
        store);
  }

  private String idFor(BlueprintDraft draft, String deploymentId, Revision present) {
    if (holds(present.blueprintId(), draft)) {
      return present.blueprintId();
    }
    return canHold(deploymentId, draft, deploymentId)
        ? deploymentId
        : deploymentId + "-" + draft.files().hex().substring(0, 8);
  }

  private boolean holds(String id, BlueprintDraft draft) {
    return blueprints.find(id).filter(other -> draft.matches(other, contents)).isPresent();
  }

  /** A blueprint that a person uploaded is never replaced. */
  private boolean canHold(String id, BlueprintDraft draft, String deploymentId) {
    return blueprints
        .find(id)
        .map(
            other ->
                draft.matches(other, contents)
                    || other.uploadedFor().equals(Optional.of(deploymentId)))
        .orElse(true);
  }

  private static UpdateParameters optionsOf(
      UpdateRequest request, UpdateSettings settings, Target target) {
    // With no id the deployment keeps its own version, whatever has been uploaded since.
    boolean moves = request.files().isPresent() || request.blueprintId().isPresent();
    return new UpdateParameters(
        Optional.of(target.id()).filter(any -> moves),
        request.inputs(),
        request.options(),
        request.reinstallList(),
        settings.toRevision(),
        settings.maxUnavailable());
  }

  private static ExecutionRequest execution(
      UpdateRequest request, UpdateSettings settings, Target target) {
    ExecutionRequest plain =
        ExecutionRequest.of(request.deploymentId(), Update.NAME, request.requestedBy())
            .withParameters(optionsOf(request, settings, target).toParameters(target.plan()));
    ExecutionRequest retrying = request.taskRetries().map(plain::withTaskRetries).orElse(plain);
    return request.taskRetryInterval().map(retrying::withTaskRetryInterval).orElse(retrying);
  }
}
