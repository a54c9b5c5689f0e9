package dev.orrery.engine.service;

import dev.orrery.api.Accepted;
import dev.orrery.api.CommandEnvironment;
import dev.orrery.api.Dependency;
import dev.orrery.api.DeploymentHealth;
import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.DeploymentRequest;
import dev.orrery.api.DeploymentSummary;
import dev.orrery.api.Deployments;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.InstanceEdit;
import dev.orrery.api.Label;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.Outputs;
import dev.orrery.api.Refusal;
import dev.orrery.api.audit.Act;
import dev.orrery.api.audit.Archive;
import dev.orrery.api.update.InstanceRevision;
import dev.orrery.api.update.RevisionInfo;
import dev.orrery.api.update.StartedUpdate;
import dev.orrery.api.update.UpdatePreview;
import dev.orrery.api.update.UpdateRequest;
import dev.orrery.api.update.UpdateSettings;
import dev.orrery.dsl.api.Scope;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.plan.Expression;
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
import dev.orrery.engine.folder.WorkFolders;
import dev.orrery.engine.list.LocalLists;
import dev.orrery.engine.notification.NotificationStore;
import dev.orrery.engine.read.functions.FunctionEnvironment;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.read.replay.StateLoader;
import dev.orrery.engine.revision.RevisionReader;
import dev.orrery.engine.runtime.DeploymentClient;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.content.UnusedContent;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.engine.store.vault.Vault;
import dev.orrery.spi.storage.Receipt;
import dev.orrery.spi.storage.Recorder;
import dev.orrery.spi.storage.Storage;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletionStage;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Prepares requests for deployments, and reads their journals. Reading starts no actor. */
public record LocalDeployments(
    DeploymentClient client,
    Storage storage,
    StateLoader stateLoader,
    ContentStore contents,
    FunctionEnvironment functions,
    Vault vault,
    WorkFolders workFolders,
    UnusedContent unused,
    DeploymentCreator creator,
    LocalUpdates updates,
    LocalEdits edits,
    LocalSecrets secrets,
    LocalLists lists,
    RevisionReader revisionReader,
    NotificationStore unsent,
    Recorder recorder)
    implements Deployments {

  @Override
  public CompletionStage<DeploymentInfo> create(String blueprintId, DeploymentRequest request) {
    return creator.create(blueprintId, request);
  }

  @Override
  public CompletionStage<Accepted<DeploymentInfo>> apply(Bundle bundle, DeploymentRequest request) {
    return edits.executions().pastHousekeeping(request.id(), () -> creator.apply(bundle, request));
  }

  @Override
  public CompletionStage<DeploymentInfo> addLabels(
      String id, List<Label> labels, String requestedBy) {
    return relabel(
        id,
        List.of("add", labels),
        present -> Stream.concat(present, labels.stream()),
        requestedBy);
  }

  @Override
  public CompletionStage<DeploymentInfo> removeLabels(
      String id, List<Label> labels, String requestedBy) {
    return relabel(
        id,
        List.of("remove", labels),
        present -> present.filter(each -> !labels.contains(each)),
        requestedBy);
  }

  @Override
  public CompletionStage<DeploymentInfo> replaceLabels(
      String id, List<Label> labels, String requestedBy) {
    return relabel(id, List.of("replace", labels), present -> labels.stream(), requestedBy);
  }

  private CompletionStage<DeploymentInfo> relabel(
      String id, List<?> request, UnaryOperator<Stream<Label>> change, String requestedBy) {
    return submit(
            id,
            request,
            () -> {
              DeploymentInfo now = require(id);
              List<Label> wanted = change.apply(now.labels().stream()).toList();
              return creator.relabel(LabelChange.to(now, now.displayName(), wanted), requestedBy);
            })
        .thenCompose(done -> get(id));
  }

  @Override
  public CompletionStage<Accepted<UpdatePreview>> previewUpdate(UpdateRequest request) {
    return previewUpdateWith(request, UpdateSettings.DEFAULT);
  }

  @Override
  public CompletionStage<Accepted<UpdatePreview>> previewUpdateWith(
      UpdateRequest request, UpdateSettings settings) {
    return updates.preview(request, settings);
  }

  @Override
  public CompletionStage<Accepted<StartedUpdate>> update(UpdateRequest request) {
    return updateWith(request, UpdateSettings.DEFAULT);
  }

  @Override
  public CompletionStage<Accepted<StartedUpdate>> update(
      UpdateRequest request, CommandEnvironment environment) {
    return updateWith(request, UpdateSettings.DEFAULT, environment);
  }

  @Override
  public CompletionStage<Accepted<StartedUpdate>> updateWith(
      UpdateRequest request, UpdateSettings settings) {
    return updates.start(request, settings, Optional.empty());
  }

  @Override
  public CompletionStage<Accepted<StartedUpdate>> updateWith(
      UpdateRequest request, UpdateSettings settings, CommandEnvironment environment) {
    return updates.start(request, settings, Optional.of(environment));
  }

  @Override
  public CompletionStage<List<RevisionInfo>> revisions(String id) {
    return client.call(() -> revisionReader.historyOf(id));
  }

  @Override
  public CompletionStage<Map<String, InstanceRevision>> instanceRevisions(String id) {
    return client.call(() -> revisionReader.instancesOf(id));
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
  public CompletionStage<DeploymentHealth> health(String id) {
    return client.call(() -> stateLoader.deploymentOf(id).orMissing(id).counts().health());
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
    Secrecy secrecy = vault.of(id);
    return client.call(
        () ->
            read(
                id,
                (replay, layout) ->
                    replay.instancesIn(layout, stored -> secrecy.mark(secrecy.decrypt(stored)))));
  }

  @Override
  public CompletionStage<NodeInstanceInfo> instance(String id, String instanceId) {
    Secrecy secrecy = vault.of(id);
    return client.call(
        () -> {
          DeploymentReplay replay = stateLoader.withOnly(id, instanceId);
          Layout layout = layoutOf(id, replay.deployment());
          NodeInstance found =
              layout
                  .find(instanceId)
                  .orElseThrow(
                      () ->
                          Refusal.notFound("there is no node instance '%s'".formatted(instanceId)));
          return replay.infoOf(layout, found, stored -> secrecy.mark(secrecy.decrypt(stored)));
        });
  }

  @Override
  public CompletionStage<Void> delete(String id, boolean force, String requestedBy) {
    return edits.executions().pastHousekeeping(id, () -> deleteNow(id, force, requestedBy));
  }

  private CompletionStage<Void> deleteNow(String id, boolean force, String requestedBy) {
    return submit(
        id,
        List.of("delete", force),
        () -> {
          var delete =
              new DeploymentChange.Delete(
                  require(id).createdAt(), force, recorder.by().withName(requestedBy));
          if (!force) {
            new DependencyRules(storage.catalog()).requireUnused(id, "deletion", requestedBy);
          }
          return Optional.of(delete);
        });
  }

  @Override
  public CompletionStage<Void> purge(String id, String requestedBy) {
    return submit(
            id,
            List.of("purge"),
            () -> {
              DeploymentChange purge =
                  PurgePlanner.of(
                      id, storage.history(), contents, recorder.by().withName(requestedBy));
              workFolders.purge(id);
              unsent.hold(id, Long.MAX_VALUE);
              unused.releaseHistory(StreamNames.ofDeployment(id));
              return Optional.of(purge);
            })
        .thenCompose(done -> client.run(lists::dropRemoved))
        .thenCompose(done -> client.run(unused::remove));
  }

  @Override
  public CompletionStage<Void> recordArchive(String id, Archive archive, String requestedBy) {
    return archives().record(id, archive, recorder.by().withName(requestedBy));
  }

  @Override
  public CompletionStage<Void> freeArchived(String id) {
    return archives().free(id).thenCompose(done -> client.run(lists::dropRemoved));
  }

  private LocalArchives archives() {
    return new LocalArchives(client, storage, stateLoader, contents, unused, unsent);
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
  @Override
  public CompletionStage<Outputs> evaluate(String id, Value.Dict values, Optional<String> self) {
    Map<String, Expression> expressions = new LinkedHashMap<>();
    values.entries().forEach((name, value) -> expressions.put(name, Expression.parse(value)));
    Scope scope = self.map(Scope::node).orElseGet(Scope::deployment);
    return client.call(
        () -> {
          Set<String> secretsRead = new TreeSet<>();
          Outputs evaluated =
              read(
                  id,
                  (replay, layout) ->
                      DeploymentReplay.evaluate(
                          layout, expressions, scope, functions.factsOf(replay, secretsRead::add)));
          secretsRead.forEach(secrets::recordReading);
          return marked(id, evaluated);
        });
  }

  private CompletionStage<Void> submit(
      String id, List<?> request, Supplier<Optional<DeploymentChange>> prepare) {
    Receipt receipt = recorder.receipt(Act.Subject.DEPLOYMENT, id, () -> request);
    return client.submit(
        id,
        () ->
            DeploymentChange.WithReceipt.once(
                receipt, () -> stateLoader.deploymentOf(id), prepare));
  }

  private Outputs marked(String id, Outputs all) {
    return new Outputs((Value.Dict) vault.of(id).mark(all.values()), all.errors());
  }

  private CompletionStage<Outputs> evaluate(String id, Function<Plan, Map<String, Output>> part) {
    return client.call(
        () -> {
          Plan plan = layoutOf(id, stateLoader.deploymentOf(id)).plan();
          return part.apply(plan).isEmpty()
              ? new Outputs(Value.Dict.EMPTY, Collections.emptySortedMap())
              : read(
                  id,
                  (replay, layout) ->
                      marked(
                          id,
                          DeploymentReplay.evaluate(
                              layout, part.apply(layout.plan()), functions.factsOf(replay))));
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
