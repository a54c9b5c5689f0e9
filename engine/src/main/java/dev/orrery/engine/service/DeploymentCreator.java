package dev.orrery.engine.service;

import dev.orrery.api.Accepted;
import dev.orrery.api.BlueprintInfo;
import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.DeploymentRequest;
import dev.orrery.api.DeploymentState;
import dev.orrery.api.Digest;
import dev.orrery.api.InstanceState;
import dev.orrery.api.Refusal;
import dev.orrery.api.audit.Act;
import dev.orrery.api.update.FileChange;
import dev.orrery.dsl.api.BlueprintCompiler;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.bundle.CompiledBundle;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.DeploymentChange;
import dev.orrery.engine.deployment.LabelChange;
import dev.orrery.engine.deployment.Revision;
import dev.orrery.engine.execution.HeapBudget;
import dev.orrery.engine.plugin.InstalledPlugins;
import dev.orrery.engine.read.functions.BlueprintLabels;
import dev.orrery.engine.read.functions.FunctionEnvironment;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.read.replay.StateLoader;
import dev.orrery.engine.runtime.DeploymentClient;
import dev.orrery.engine.store.content.BlueprintDraft;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.content.FileChanges;
import dev.orrery.engine.store.content.InstanceIdGenerator;
import dev.orrery.engine.store.content.StoredFileList;
import dev.orrery.engine.store.content.UnusedContent;
import dev.orrery.engine.store.vault.Vault;
import dev.orrery.engine.workflow.WorkflowParameters;
import dev.orrery.engine.workflow.lifecycle.PendingInstanceWork;
import dev.orrery.spi.storage.Catalog;
import dev.orrery.spi.storage.Documents;
import dev.orrery.spi.storage.Receipt;
import dev.orrery.spi.storage.Recorder;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;

/**
 * Creates deployments, and replaces the blueprint of one that is not installed.
 *
 * @param beforeCreation runs before a creation is journaled
 */
public record DeploymentCreator(
    DeploymentClient client,
    Catalog catalog,
    StateLoader stateLoader,
    ContentStore contents,
    FunctionEnvironment functions,
    Vault vault,
    HeapBudget heap,
    InstanceIdGenerator ids,
    LocalBlueprints blueprints,
    LocalSchedules schedules,
    InstalledPlugins installed,
    UnusedContent unused,
    Runnable beforeCreation,
    Recorder recorder) {
  CompletionStage<DeploymentInfo> create(String blueprintId, DeploymentRequest request) {
    String id = request.id();
    return client
        .submit(
            id,
            () -> {
              IdRules.check("deployment", id);
              Receipt receipt =
                  receiptOf(
                      request,
                      () -> blueprintId,
                      () -> contents.plan(blueprints.require(blueprintId).plan()));
              return DeploymentChange.WithReceipt.once(
                  receipt,
                  () -> stateLoader.deploymentOf(id),
                  () -> creation(blueprintId, request));
            })
        .thenCompose(
            done ->
                withPluginsPinned(id, () -> contents.plan(blueprints.require(blueprintId).plan())));
  }

  private Optional<DeploymentChange> creation(String blueprintId, DeploymentRequest request) {
    String id = request.id();
    Deployment state = stateLoader.deploymentOf(id);
    if (state.exists()) {
      throw Deployment.taken(id);
    }
    BlueprintInfo blueprint = blueprints.require(blueprintId);
    Topology topology = instantiate(contents.plan(blueprint.plan()), request);
    return Optional.of(creation(state, request, blueprintId, topology, () -> blueprint));
  }

  private Receipt receiptOf(DeploymentRequest request, Supplier<?> blueprint, Supplier<Plan> plan) {
    return recorder.receipt(
        Act.Subject.DEPLOYMENT,
        request.id(),
        () -> {
          Value.Dict inputs = instantiate(plan.get(), request).inputs();
          return List.of(blueprint.get(), inputs, request.labels(), request.displayName());
        });
  }

  CompletionStage<Accepted<DeploymentInfo>> apply(Bundle bundle, DeploymentRequest request) {
    String id = request.id();
    return client
        .call(
            () -> {
              IdRules.check("deployment", id);
              return blueprints.compileFor(id, bundle);
            })
        .thenCompose(
            compiled ->
                client
                    .submit(id, () -> adoptionOnce(compiled.value(), request))
                    .thenCompose(done -> withPluginsPinned(id, compiled.value()::plan))
                    .thenApply(info -> new Accepted<>(info, compiled.warnings())));
  }

  private CompletionStage<DeploymentInfo> withPluginsPinned(String id, Supplier<Plan> plan) {
    return client.call(
        () ->
            unused.changing(
                () -> {
                  installed.pinAll(id, plan.get());
                  return catalog.deployment(id).orElseThrow(() -> Deployment.missing(id));
                }));
  }

  private Optional<DeploymentChange> adoptionOnce(
      CompiledBundle compiled, DeploymentRequest request) {
    Receipt receipt = receiptOf(request, () -> LocalBlueprints.contentOf(compiled), compiled::plan);
    return DeploymentChange.WithReceipt.once(
        receipt, () -> stateLoader.deploymentOf(request.id()), () -> adoption(compiled, request));
  }

  /** The request that makes the deployment match, unless it does already. */
  private Optional<DeploymentChange> adoption(CompiledBundle compiled, DeploymentRequest request) {
    String id = request.id();
    String requestedBy = request.requestedBy();
    Deployment state = stateLoader.deploymentOf(id);
    Topology wanted = instantiate(compiled.plan(), request);
    if (!state.exists()) {
      return Optional.of(
          creation(
              state, request, id, wanted, () -> blueprints.uploadFor(id, compiled, requestedBy)));
    }
    Revision from = state.revision().orElseThrow();
    Topology present = contents.layout(from.topology()).topology();
    boolean same = vault.of(id).areSame(present, wanted);
    Optional<Refusal> obstacle = DeploymentChange.Revise.obstacleToReplacing(id, state);
    if (!same && obstacle.isPresent()) {
      throw obstacle.get();
    }
    if (state.state() == DeploymentState.STARTED && state.counts().live() > 0) {
      requireNothingToUpdate(id, state, BlueprintDraft.of(compiled), compiled.mainFileName());
    }
    BlueprintLabels labelling = new BlueprintLabels(functions, state.info().orElseThrow());
    LabelChange labels =
        (same
                ? labelling.given(request)
                : labelling
                    .leaving(contents.layout(from.topology()))
                    .given(request)
                    .adopting(new Layout(wanted)))
            .change();
    Runnable rememberSchedules =
        schedules.prepare(state.info().orElseThrow(), present.plan(), wanted, requestedBy);
    Revision to =
        revision(
            blueprints.uploadFor(id, compiled, requestedBy),
            same ? from.topology() : contents.put(wanted));
    rememberSchedules.run();
    return to.equals(from)
        ? relabel(labels, requestedBy)
        : Optional.of(
            new DeploymentChange.Revise(from, to, labels, recorder.by().withName(requestedBy)));
  }

  /** An install would run nothing here, so it must not seem to have done an update's work. */
  private void requireNothingToUpdate(
      String id, Deployment state, BlueprintDraft draft, String mainFile) {
    Revision present = state.revision().orElseThrow();
    DeploymentReplay replay = stateLoader.of(id);
    Layout layout = contents.layout(present.topology());
    List<NodeInstance> instances = layout.topology().instances();
    if (!instances.stream()
        .allMatch(each -> replay.states().of(each.id()).state() == InstanceState.STARTED)) {
      return;
    }
    StoredFileList stored = contents.files(present.files()).without(draft.leftOut());
    List<String> changed =
        FileChanges.between(stored, draft.list(), layout.plan()).stream()
            .map(FileChange::path)
            // With an equal plan, an edit of the main file has changed nothing.
            .filter(path -> !path.equals(mainFile))
            .toList();
    if (!changed.isEmpty()) {
      throw Refusal.conflict(
          ("the deployment '%s' is installed, with other files (%s), so an install would run nothing."
                  + " Adopt these with 'deployments update', or give this deployment another id")
              .formatted(id, WorkflowParameters.listed(changed)));
    }
    Optional<String> unfinished =
        new PendingInstanceWork(LocalUpdates.instancesOf(replay, contents))
            .unfinishedUpdateOf(instances);
    if (unfinished.isPresent() && state.busy().isEmpty()) {
      throw Refusal.conflict(unfinished.get());
    }
  }

  /** The blueprint is asked for last, since that may store it. */
  private DeploymentChange creation(
      Deployment state,
      DeploymentRequest request,
      String blueprintId,
      Topology topology,
      Supplier<BlueprintInfo> blueprint) {
    DeploymentInfo bare =
        Deployment.bare(request.id(), blueprintId, request.requestedBy(), Instant.EPOCH);
    LabelChange labels =
        new BlueprintLabels(functions, bare).given(request).adopting(new Layout(topology)).change();
    List<Documents.Document> defaults = schedules.defaultsOf(labels.applyTo(bare), topology);
    beforeCreation.run();
    return new DeploymentChange.Create(
        revision(blueprint.get(), contents.put(topology)),
        labels,
        defaults,
        state.head().version(),
        recorder.by().withName(request.requestedBy()));
  }

  Optional<DeploymentChange> relabel(LabelChange change, String requestedBy) {
    return change.equals(LabelChange.NONE)
        ? Optional.empty()
        : Optional.of(new DeploymentChange.Relabel(change, recorder.by().withName(requestedBy)));
  }

  private Topology instantiate(Plan plan, DeploymentRequest request) {
    var inputs = request.inputs().typedBy(plan.inputs(), plan);
    var result = BlueprintCompiler.instantiate(plan, inputs, ids::next, vault.of(request.id()));
    Topology topology = LocalBlueprints.accept(result).value();
    heap.requireRoomFor(topology);
    return topology;
  }

  private static Revision revision(BlueprintInfo blueprint, Digest topology) {
    return new Revision(blueprint.id(), blueprint.plan(), topology, blueprint.files());
  }
}
