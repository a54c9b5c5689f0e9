package dev.orrery.engine.service;

import dev.orrery.api.Accepted;
import dev.orrery.api.BlueprintInfo;
import dev.orrery.api.Blueprints;
import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.Digest;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.InvalidInput;
import dev.orrery.api.Refusal;
import dev.orrery.api.audit.Act;
import dev.orrery.dsl.api.BlueprintCompiler;
import dev.orrery.dsl.api.Compilation;
import dev.orrery.dsl.api.Compiled;
import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.Diagnostics;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.bundle.CompiledBundle;
import dev.orrery.dsl.api.bundle.PrivateFiles;
import dev.orrery.dsl.api.imports.ImportSettings;
import dev.orrery.dsl.api.imports.InstalledPlugin;
import dev.orrery.dsl.api.imports.StoredImports;
import dev.orrery.dsl.api.imports.UploadedBlueprint;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.engine.plugin.InstalledPlugins;
import dev.orrery.engine.runtime.DeploymentClient;
import dev.orrery.engine.store.content.BlueprintDraft;
import dev.orrery.engine.store.content.BlueprintFiles;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.store.content.UnusedContent;
import dev.orrery.engine.workflow.update.Update;
import dev.orrery.engine.workflow.update.UpdateParameters;
import dev.orrery.spi.storage.Catalog;
import dev.orrery.spi.storage.Receipt;
import dev.orrery.spi.storage.Recorder;
import dev.orrery.spi.storage.Recording;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/** Compiles blueprints, and keeps them with their files. */
public record LocalBlueprints(
    DeploymentClient client,
    Catalog catalog,
    ContentStore contents,
    InstalledPlugins plugins,
    UnusedContent unused,
    InstantSource clock,
    ImportSettings imports,
    Recorder recorder)
    implements Blueprints {
  @Override
  public CompletionStage<Accepted<BlueprintInfo>> upload(
      String id, Bundle bundle, String requestedBy) {
    return client.call(
        () -> {
          IdRules.check("blueprint", id);
          Accepted<CompiledBundle> compiled = compile(bundle);
          Receipt receipt =
              recorder.receipt(Act.Subject.BLUEPRINT, id, () -> contentOf(compiled.value()));
          return new Accepted<>(
              receipt.isRepeat()
                  ? require(id)
                  : add(id, compiled.value(), requestedBy, receipt::with),
              compiled.warnings());
        });
  }

  @Override
  public CompletionStage<Accepted<Plan>> validate(Bundle bundle) {
    return client
        .call(() -> compile(bundle))
        .thenApply(compiled -> new Accepted<>(compiled.value().plan(), compiled.warnings()));
  }

  static List<Digest> contentOf(CompiledBundle compiled) {
    BlueprintDraft draft = BlueprintDraft.of(compiled);
    return List.of(draft.plan(), draft.files());
  }

  BlueprintInfo add(
      String id, CompiledBundle compiled, String requestedBy, Function<Act, Recording> recording) {
    if (catalog.blueprint(id).isPresent()) {
      throw taken(id);
    }
    return unused.changing(
        () -> {
          BlueprintInfo info = store(id, compiled, Optional.empty(), requestedBy);
          if (!catalog.with(recording.apply(actOf(info, Act.Action.CREATED))).addBlueprint(info)) {
            unused.releaseBlueprint(info);
            throw taken(id);
          }
          return info;
        });
  }

  static Refusal taken(String id) {
    return new Refusal(
        Refusal.Reason.ALREADY_EXISTS, "the blueprint '%s' exists already".formatted(id));
  }

  /** Compiles for a deployment, with the downloads that are stored for it already. */
  Accepted<CompiledBundle> compileFor(String deploymentId, Bundle bundle) {
    String id =
        catalog.deployment(deploymentId).map(DeploymentInfo::blueprintId).orElse(deploymentId);
    return compile(
        forImport().find(id).map(stored -> bundle.reusing(stored.sources())).orElse(bundle));
  }

  private Accepted<CompiledBundle> compile(Bundle bundle) {
    Accepted<Compiled> compiled =
        accept(
            new BlueprintCompiler()
                .withSettings(imports)
                .withStored(forImport())
                .reusing(bundle.earlier())
                .within(bundle.within())
                .compileWithSources(bundle.mainFile()));
    List<Diagnostic> warnings = new ArrayList<>(compiled.warnings().all());
    CompiledBundle kept = new CompiledBundle(compiled.value(), bundle);
    PrivateFiles.warningAbout(kept.bundle()).ifPresent(warnings::add);
    return new Accepted<>(kept, new Diagnostics(warnings));
  }

  @Override
  public StoredImports forImport() {
    return new StoredImports() {
      @Override
      public Optional<UploadedBlueprint> find(String id) {
        return catalog.blueprint(id).map(info -> BlueprintFiles.load(info.files(), contents));
      }

      @Override
      public List<InstalledPlugin> versionsOf(String plugin) {
        return plugins.all().stream()
            .filter(each -> each.name().equals(plugin))
            .map(each -> BlueprintFiles.load(each, contents))
            .toList();
      }

      @Override
      public List<String> ids() {
        return catalog.blueprints().stream().map(BlueprintInfo::id).sorted().toList();
      }
    };
  }

  static <T> Accepted<T> accept(Compilation<T> compilation) {
    Diagnostics diagnostics = compilation.diagnostics();
    return new Accepted<>(
        compilation.result().orElseThrow(() -> new InvalidInput(diagnostics)), diagnostics);
  }

  /** Uploads a blueprint under a deployment's id. It never replaces one that a person uploaded. */
  BlueprintInfo uploadFor(String deploymentId, CompiledBundle compiled, String requestedBy) {
    Optional<BlueprintInfo> byHand =
        catalog.blueprint(deploymentId).filter(was -> was.uploadedFor().isEmpty());
    if (byHand.isPresent()) {
      return byHand
          .filter(was -> BlueprintDraft.of(compiled).matches(was, contents))
          .orElseThrow(() -> uploadedByHand(deploymentId));
    }
    return unused.changing(
        () ->
            putFor(
                deploymentId,
                store(deploymentId, compiled, Optional.of(deploymentId), requestedBy)));
  }

  private BlueprintInfo putFor(String deploymentId, BlueprintInfo info) {
    Optional<BlueprintInfo> present = catalog.blueprint(deploymentId);
    if (present
        .filter(was -> was.plan().equals(info.plan()) && was.files().equals(info.files()))
        .isPresent()) {
      return present.get();
    }
    if (present.filter(was -> was.uploadedFor().isEmpty()).isPresent()) {
      unused.releaseBlueprint(info);
      throw uploadedByHand(deploymentId);
    }
    // What a deployment has had is released when that is purged.
    if (present.isPresent() && catalog.deployment(deploymentId).isEmpty()) {
      unused.releaseBlueprint(present.get());
    }
    Act act = actOf(info, present.isPresent() ? Act.Action.UPDATED : Act.Action.CREATED);
    catalog.with(new Recording(act.in(deploymentId))).putBlueprint(info);
    return info;
  }

  private Act actOf(BlueprintInfo info, Act.Action action) {
    return recorder
        .named(info.createdBy())
        .act(Act.Subject.BLUEPRINT, action, info.id())
        .withDetail("files " + info.files());
  }

  private static Refusal uploadedByHand(String id) {
    return new Refusal(
        Refusal.Reason.ALREADY_EXISTS,
        "another blueprint was uploaded as '%s': delete it, or give the deployment another id"
            .formatted(id));
  }

  private BlueprintInfo store(
      String id, CompiledBundle compiled, Optional<String> uploadedFor, String requestedBy) {
    return new BlueprintInfo(
        id,
        compiled.mainFileName(),
        compiled.plan().description(),
        contents.put(compiled.plan()),
        BlueprintFiles.store(compiled, contents),
        uploadedFor,
        requestedBy,
        clock.instant());
  }

  @Override
  public CompletionStage<List<BlueprintInfo>> list() {
    return client.call(catalog::blueprints);
  }

  @Override
  public CompletionStage<BlueprintInfo> get(String id) {
    return client.call(() -> require(id));
  }

  @Override
  public CompletionStage<Plan> plan(String id) {
    return client.call(() -> contents.plan(require(id).plan()));
  }

  @Override
  public CompletionStage<Void> delete(String id) {
    Act act = recorder.act(Act.Subject.BLUEPRINT, Act.Action.DELETED, id);
    return client.run(() -> recorder.once(act, recording -> delete(id, recording)));
  }

  private void delete(String id, Recording recording) {
    List<String> users =
        catalog.deployments().stream()
            .filter(deployment -> deployment.blueprintId().equals(id))
            .map(DeploymentInfo::id)
            .toList();
    if (!users.isEmpty()) {
      throw Refusal.conflict(
          "the blueprint '%s' has deployments: %s".formatted(id, String.join(", ", users)));
    }
    for (ExecutionInfo open : catalog.unfinishedExecutions()) {
      if (open.workflowId().equals(Update.NAME)
          && UpdateParameters.blueprintIdIn(open.parameters()).equals(Optional.of(id))) {
        throw Refusal.conflict(
            "the blueprint '%s' is needed by an update of '%s' (execution %s)"
                .formatted(id, open.deploymentId(), open.id()));
      }
    }
    if (!unused.changing(() -> remove(require(id), recording))) {
      throw missing(id);
    }
    unused.remove();
  }

  private boolean remove(BlueprintInfo blueprint, Recording recording) {
    unused.releaseBlueprint(blueprint);
    return catalog.with(recording).removeBlueprint(blueprint.id());
  }

  Optional<BlueprintInfo> find(String id) {
    return catalog.blueprint(id);
  }

  BlueprintInfo require(String id) {
    return catalog.blueprint(id).orElseThrow(() -> missing(id));
  }

  private static Refusal missing(String id) {
    return Refusal.notFound("there is no blueprint '%s'".formatted(id));
  }
}
