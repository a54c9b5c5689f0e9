package dev.orrery.engine.service;

import dev.orrery.api.Accepted;
import dev.orrery.api.BlueprintInfo;
import dev.orrery.api.CommandEnvironment;
import dev.orrery.api.Dependency;
import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.DeploymentRequest;
import dev.orrery.api.DeploymentState;
import dev.orrery.api.DeploymentSummary;
import dev.orrery.api.Deployments;
import dev.orrery.api.Digest;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.InstanceEdit;
import dev.orrery.api.InstanceState;
import dev.orrery.api.Label;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.Outputs;
import dev.orrery.api.Refusal;
import dev.orrery.api.update.FileChange;
import dev.orrery.api.update.StartedUpdate;
import dev.orrery.api.update.UpdatePreview;
import dev.orrery.api.update.UpdateRequest;
import dev.orrery.dsl.api.BlueprintCompiler;
import dev.orrery.dsl.api.Compiled;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Output;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.audit.PurgePlanner;
import dev.orrery.engine.dependency.DependencyRules;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.DeploymentChange;
import dev.orrery.engine.deployment.LabelChange;
import dev.orrery.engine.deployment.Revision;
import dev.orrery.engine.execution.HeapBudget;
import dev.orrery.engine.read.functions.BlueprintLabels;
import dev.orrery.engine.read.functions.FunctionEnvironment;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.read.replay.StateLoader;
import dev.orrery.engine.runtime.DeploymentClient;
import dev.orrery.engine.store.content.BlueprintDraft;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.content.FileChanges;
import dev.orrery.engine.store.content.InstanceIdGenerator;
import dev.orrery.engine.store.content.UnusedContent;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.engine.workflow.WorkflowParameters;
import dev.orrery.engine.workflow.lifecycle.PendingInstanceWork;
import dev.orrery.spi.storage.Documents;
import dev.orrery.spi.storage.Storage;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Prepares requests for deployments, and reads their journals. Reading starts no actor. */
public final class LocalDeployments implements Deployments {
  private static final Logger LOG = LoggerFactory.getLogger(LocalDeployments.class);

  private final DeploymentClient client;
  private final Storage storage;
  private final FunctionEnvironment functions;
  private final HeapBudget heap;
  private final StateLoader stateLoader;
  private final ContentStore contents;
  private final InstanceIdGenerator ids;
  private final LocalBlueprints blueprints;
  private final UnusedContent unused;
  private final LocalUpdates updates;
  private final LocalEdits edits;
  private final LocalSchedules schedules;

  public LocalDeployments(
      DeploymentClient client,
      Storage storage,
      FunctionEnvironment functions,
      HeapBudget heap,
      InstanceIdGenerator ids,
      LocalBlueprints blueprints,
      UnusedContent unused,
      LocalUpdates updates,
      LocalEdits edits,
      LocalSchedules schedules) {
    this.client = client;
    this.storage = storage;
    this.functions = functions;
    this.heap = heap;
    this.stateLoader = functions.stateLoader();
    this.contents = functions.contents();
    this.ids = ids;
    this.blueprints = blueprints;
    this.unused = unused;
    this.updates = updates;
    this.edits = edits;
    this.schedules = schedules;
  }

  @Override
  public CompletionStage<DeploymentInfo> create(String blueprintId, DeploymentRequest request) {
    String id = request.id();
    return client
        .submit(
            id,
            () -> {
              IdRules.check("deployment", id);
              Deployment state = stateLoader.deploymentOf(id);
              if (state.exists()) {
                throw Deployment.taken(id);
              }
              BlueprintInfo blueprint = blueprints.require(blueprintId);
              Topology topology = instantiate(contents.plan(blueprint.plan()), request);
              return Optional.of(creation(state, request, blueprintId, topology, () -> blueprint));
            })
        .thenCompose(
            done ->
                withPluginsPinned(id, () -> contents.plan(blueprints.require(blueprintId).plan())));
  }

  @Override
  public CompletionStage<Accepted<DeploymentInfo>> apply(Bundle bundle, DeploymentRequest request) {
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
                    .submit(id, () -> adoption(compiled.value(), bundle, request))
                    .thenCompose(done -> withPluginsPinned(id, compiled.value()::plan))
                    .thenApply(info -> new Accepted<>(info, compiled.warnings())));
  }

  private CompletionStage<DeploymentInfo> withPluginsPinned(String id, Supplier<Plan> plan) {
    return client.call(
        () ->
            unused.changing(
                () -> {
                  functions.pluginStores().installed().pinAll(id, plan.get());
                  return require(id);
                }));
  }

  /** The request that makes the deployment match, unless it does already. */
  private Optional<DeploymentChange> adoption(
      Compiled compiled, Bundle bundle, DeploymentRequest request) {
    String id = request.id();
    String requestedBy = request.requestedBy();
    Deployment state = stateLoader.deploymentOf(id);
    Topology wanted = instantiate(compiled.plan(), request);
    if (!state.exists()) {
      return Optional.of(
          creation(
              state,
              request,
              id,
              wanted,
              () -> blueprints.uploadFor(id, compiled, bundle, requestedBy)));
    }
    Revision from = state.revision().orElseThrow();
    Topology present = contents.layout(from.topology()).topology();
    boolean same = functions.vault().of(id).areSame(present, wanted);
    Optional<Refusal> obstacle = DeploymentChange.Revise.obstacleToReplacing(id, state);
    if (!same && obstacle.isPresent()) {
      throw obstacle.get();
    }
    if (state.state() == DeploymentState.STARTED && state.counts().live() > 0) {
      requireNothingToUpdate(
          id,
          state,
          BlueprintDraft.of(compiled, bundle),
          bundle.mainFile().getFileName().toString());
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
            blueprints.uploadFor(id, compiled, bundle, requestedBy),
            same ? from.topology() : contents.put(wanted));
    rememberSchedules.run();
    return to.equals(from)
        ? relabel(labels, requestedBy)
        : Optional.of(new DeploymentChange.Revise(from, to, labels, requestedBy));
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
    List<String> changed =
        FileChanges.between(
                contents.files(present.files()).without(draft.leftOut()),
                draft.list(),
                layout.plan())
            .stream()
            .map(FileChange::path)
            // With an equal plan, an edit of the main file has changed nothing.
            .filter(path -> !path.equals(mainFile))
            .toList();
    if (!changed.isEmpty()) {
      throw new Refusal(
          Refusal.Reason.CONFLICT,
          ("the deployment '%s' is installed, with other files (%s), so an install would run nothing."
                  + " Adopt these with 'deployments update', or give this deployment another id")
              .formatted(id, WorkflowParameters.listed(changed)));
    }
    Optional<String> unfinished =
        new PendingInstanceWork(LocalUpdates.instancesOf(replay, contents))
            .unfinishedUpdateOf(instances);
    if (unfinished.isPresent() && state.busy().isEmpty()) {
      throw new Refusal(Refusal.Reason.CONFLICT, unfinished.get());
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
    if (!functions.simulated()) {
      functions.pluginStores().workFolders().beforeCreation();
    }
    return new DeploymentChange.Create(
        revision(blueprint.get(), contents.put(topology)),
        labels,
        defaults,
        state.head().version(),
        request.requestedBy());
  }

  @Override
  public CompletionStage<DeploymentInfo> addLabels(
      String id, List<Label> labels, String requestedBy) {
    return relabel(id, present -> Stream.concat(present, labels.stream()), requestedBy);
  }

  @Override
  public CompletionStage<DeploymentInfo> removeLabels(
      String id, List<Label> labels, String requestedBy) {
    return relabel(id, present -> present.filter(each -> !labels.contains(each)), requestedBy);
  }

  @Override
  public CompletionStage<DeploymentInfo> replaceLabels(
      String id, List<Label> labels, String requestedBy) {
    return relabel(id, present -> labels.stream(), requestedBy);
  }

  private CompletionStage<DeploymentInfo> relabel(
      String id, UnaryOperator<Stream<Label>> change, String requestedBy) {
    return client
        .submit(
            id,
            () -> {
              DeploymentInfo now = require(id);
              List<Label> wanted = change.apply(now.labels().stream()).toList();
              return relabel(LabelChange.to(now, now.displayName(), wanted), requestedBy);
            })
        .thenCompose(done -> get(id));
  }

  private static Optional<DeploymentChange> relabel(LabelChange change, String requestedBy) {
    return change.equals(LabelChange.NONE)
        ? Optional.empty()
        : Optional.of(new DeploymentChange.Relabel(change, requestedBy));
  }

  private Topology instantiate(Plan plan, DeploymentRequest request) {
    Topology topology =
        LocalBlueprints.accept(
                BlueprintCompiler.instantiate(
                    plan,
                    request.inputs().typedBy(plan.inputs(), plan),
                    ids::next,
                    functions.vault().of(request.id())))
            .value();
    heap.requireRoomFor(topology);
    return topology;
  }

  private static Revision revision(BlueprintInfo blueprint, Digest topology) {
    return new Revision(blueprint.id(), blueprint.plan(), topology, blueprint.files());
  }

  @Override
  public CompletionStage<Accepted<UpdatePreview>> previewUpdate(UpdateRequest request) {
    return updates.preview(request);
  }

  @Override
  public CompletionStage<Accepted<StartedUpdate>> update(UpdateRequest request) {
    return updates.start(request, Optional.empty());
  }

  @Override
  public CompletionStage<Accepted<StartedUpdate>> update(
      UpdateRequest request, CommandEnvironment environment) {
    return updates.start(request, Optional.of(environment));
  }

  @Override
  public CompletionStage<List<DeploymentInfo>> list() {
    return client.call(storage.catalog()::deployments);
  }

  @Override
  public CompletionStage<DeploymentInfo> get(String id) {
    return client.call(() -> require(id));
  }

  @Override
  public CompletionStage<List<DeploymentSummary>> summaries() {
    return client.call(storage.catalog()::summaries);
  }

  @Override
  public CompletionStage<DeploymentSummary> summary(String id) {
    return client.call(
        () -> storage.catalog().summary(id).orElseThrow(() -> Deployment.missing(id)));
  }

  @Override
  public CompletionStage<Topology> topology(String id) {
    return client.call(() -> layoutOf(id, stateLoader.deploymentOf(id)).topology());
  }

  @Override
  public CompletionStage<Outputs> outputs(String id) {
    return evaluate(id, Plan::outputs);
  }

  @Override
  public CompletionStage<Outputs> capabilities(String id) {
    return evaluate(id, Plan::capabilities);
  }

  @Override
  public CompletionStage<List<NodeInstanceInfo>> instances(String id) {
    Secrecy secrecy = functions.vault().of(id);
    return client.call(
        () ->
            read(
                id,
                (replay, layout) ->
                    replay.instancesIn(layout, stored -> secrecy.mark(secrecy.decrypt(stored)))));
  }

  @Override
  public CompletionStage<Void> delete(String id, boolean force, String requestedBy) {
    return client.submit(
        id,
        () -> {
          DeploymentChange delete =
              new DeploymentChange.Delete(require(id).createdAt(), force, requestedBy);
          if (!force) {
            new DependencyRules(storage.catalog()).requireUnused(id, "deletion", requestedBy);
          }
          return Optional.of(delete);
        });
  }

  @Override
  public CompletionStage<Void> purge(String id, String requestedBy) {
    return client
        .submit(
            id,
            () -> {
              DeploymentChange purge = PurgePlanner.of(id, storage.history(), contents);
              functions.pluginStores().workFolders().purge(id);
              unused.releaseHistory(StreamNames.ofDeployment(id));
              return Optional.of(purge);
            })
        .thenRun(() -> LOG.info("The deployment {} was purged by {}", id, requestedBy))
        .thenCompose(done -> client.run(unused::remove));
  }

  @Override
  public CompletionStage<ExecutionInfo> edit(InstanceEdit edit) {
    return edits.apply(edit);
  }

  @Override
  public CompletionStage<List<Dependency>> dependencies() {
    return client.call(storage.catalog()::dependencies);
  }

  /** With nothing to evaluate, no instance is replayed. */
  private CompletionStage<Outputs> evaluate(String id, Function<Plan, Map<String, Output>> part) {
    return client.call(
        () -> {
          Plan plan = layoutOf(id, stateLoader.deploymentOf(id)).plan();
          return part.apply(plan).isEmpty()
              ? new Outputs(Value.Dict.EMPTY, Collections.emptySortedMap())
              : read(
                  id,
                  (replay, layout) -> {
                    Outputs all =
                        DeploymentReplay.evaluate(
                            layout, part.apply(layout.plan()), functions.factsOf(replay));
                    return new Outputs(
                        (Value.Dict) functions.vault().of(id).mark(all.values()), all.errors());
                  });
        });
  }

  private <T> T read(String id, BiFunction<DeploymentReplay, Layout, T> reader) {
    DeploymentReplay replay = stateLoader.of(id);
    return reader.apply(replay, layoutOf(id, replay.deployment()));
  }

  private Layout layoutOf(String id, Deployment state) {
    return contents.layout(state.orMissing(id).topology());
  }

  private DeploymentInfo require(String id) {
    return storage.catalog().deployment(id).orElseThrow(() -> Deployment.missing(id));
  }
}
