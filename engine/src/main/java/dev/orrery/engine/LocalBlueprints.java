package dev.orrery.engine;

import dev.orrery.api.Accepted;
import dev.orrery.api.BlueprintInfo;
import dev.orrery.api.Blueprints;
import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.InvalidInput;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.BlueprintCompiler;
import dev.orrery.dsl.api.Compilation;
import dev.orrery.dsl.api.Compiled;
import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.Diagnostics;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.bundle.PrivateFiles;
import dev.orrery.dsl.api.imports.ImportSettings;
import dev.orrery.dsl.api.imports.InstalledPlugin;
import dev.orrery.dsl.api.imports.StoredImports;
import dev.orrery.dsl.api.imports.UploadedBlueprint;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.engine.archive.Archive;
import dev.orrery.engine.archive.BlueprintDraft;
import dev.orrery.engine.archive.BlueprintFiles;
import dev.orrery.engine.archive.UnusedContent;
import dev.orrery.engine.facts.World;
import dev.orrery.engine.plugin.PluginShelf;
import dev.orrery.spi.storage.Catalog;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** Compiles blueprints, and keeps them with their files. */
final class LocalBlueprints implements Blueprints {
  private final Switchboard switchboard;
  private final Catalog catalog;
  private final Archive archive;
  private final PluginShelf plugins;
  private final UnusedContent unused;
  private final InstantSource clock;
  private final ImportSettings imports;

  LocalBlueprints(
      Switchboard switchboard,
      World world,
      UnusedContent unused,
      InstantSource clock,
      ImportSettings imports) {
    this.switchboard = switchboard;
    this.catalog = world.catalog();
    this.archive = world.archive();
    this.plugins = world.supplies().shelf();
    this.unused = unused;
    this.clock = clock;
    this.imports = imports;
  }

  @Override
  public CompletionStage<Accepted<BlueprintInfo>> upload(
      String id, Bundle bundle, String requestedBy) {
    return switchboard.call(
        () -> {
          Ids.check("blueprint", id);
          Accepted<Compiled> compiled = compile(bundle);
          return new Accepted<>(
              add(id, compiled.value(), bundle, requestedBy), compiled.warnings());
        });
  }

  @Override
  public CompletionStage<Accepted<Plan>> validate(Bundle bundle) {
    return switchboard
        .call(() -> compile(bundle))
        .thenApply(compiled -> new Accepted<>(compiled.value().plan(), compiled.warnings()));
  }

  BlueprintInfo add(String id, Compiled compiled, Bundle bundle, String requestedBy) {
    if (catalog.blueprint(id).isPresent()) {
      throw taken(id);
    }
    return unused.changing(
        () -> {
          BlueprintInfo info = store(id, compiled, bundle, Optional.empty(), requestedBy);
          if (!catalog.addBlueprint(info)) {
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
  Accepted<Compiled> compileFor(String deploymentId, Bundle bundle) {
    String id =
        catalog.deployment(deploymentId).map(DeploymentInfo::blueprintId).orElse(deploymentId);
    return compile(
        forImport().find(id).map(stored -> bundle.reusing(stored.sources())).orElse(bundle));
  }

  private Accepted<Compiled> compile(Bundle bundle) {
    Accepted<Compiled> compiled =
        accept(
            new BlueprintCompiler()
                .withSettings(imports)
                .withStored(forImport())
                .reusing(bundle.earlier())
                .within(bundle.within())
                .compileWithSources(bundle.mainFile()));
    List<Diagnostic> warnings = new ArrayList<>(compiled.warnings().all());
    PrivateFiles.warningAbout(PrivateFiles.withoutUnused(compiled.value(), bundle))
        .ifPresent(warnings::add);
    return new Accepted<>(compiled.value(), new Diagnostics(warnings));
  }

  @Override
  public StoredImports forImport() {
    return new StoredImports() {
      @Override
      public Optional<UploadedBlueprint> find(String id) {
        return catalog.blueprint(id).map(info -> BlueprintFiles.load(info.files(), archive));
      }

      @Override
      public List<InstalledPlugin> versionsOf(String plugin) {
        return plugins.all().stream()
            .filter(each -> each.name().equals(plugin))
            .map(each -> BlueprintFiles.load(each, archive))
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
  BlueprintInfo uploadFor(
      String deploymentId, Compiled compiled, Bundle bundle, String requestedBy) {
    Optional<BlueprintInfo> byHand =
        catalog.blueprint(deploymentId).filter(was -> was.uploadedFor().isEmpty());
    if (byHand.isPresent()) {
      return byHand
          .filter(was -> BlueprintDraft.of(compiled, bundle).matches(was, archive))
          .orElseThrow(() -> uploadedByHand(deploymentId));
    }
    return unused.changing(
        () ->
            putFor(
                deploymentId,
                store(deploymentId, compiled, bundle, Optional.of(deploymentId), requestedBy)));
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
    catalog.putBlueprint(info);
    return info;
  }

  private static Refusal uploadedByHand(String id) {
    return new Refusal(
        Refusal.Reason.ALREADY_EXISTS,
        "another blueprint was uploaded as '%s': delete it, or give the deployment another id"
            .formatted(id));
  }

  private BlueprintInfo store(
      String id,
      Compiled compiled,
      Bundle bundle,
      Optional<String> uploadedFor,
      String requestedBy) {
    return new BlueprintInfo(
        id,
        bundle.mainFile().getFileName().toString(),
        compiled.plan().description(),
        archive.put(compiled.plan()),
        BlueprintFiles.store(compiled, bundle, archive),
        uploadedFor,
        requestedBy,
        clock.instant());
  }

  @Override
  public CompletionStage<List<BlueprintInfo>> list() {
    return switchboard.call(catalog::blueprints);
  }

  @Override
  public CompletionStage<BlueprintInfo> get(String id) {
    return switchboard.call(() -> require(id));
  }

  @Override
  public CompletionStage<Plan> plan(String id) {
    return switchboard.call(() -> archive.plan(require(id).plan()));
  }

  @Override
  public CompletionStage<Void> delete(String id) {
    return switchboard.run(
        () -> {
          List<String> users =
              catalog.deployments().stream()
                  .filter(deployment -> deployment.blueprintId().equals(id))
                  .map(DeploymentInfo::id)
                  .toList();
          if (!users.isEmpty()) {
            throw new Refusal(
                Refusal.Reason.CONFLICT,
                "the blueprint '%s' has deployments: %s".formatted(id, String.join(", ", users)));
          }
          if (!unused.changing(() -> remove(require(id)))) {
            throw missing(id);
          }
          unused.remove();
        });
  }

  private boolean remove(BlueprintInfo blueprint) {
    unused.releaseBlueprint(blueprint);
    return catalog.removeBlueprint(blueprint.id());
  }

  Optional<BlueprintInfo> find(String id) {
    return catalog.blueprint(id);
  }

  BlueprintInfo require(String id) {
    return catalog.blueprint(id).orElseThrow(() -> missing(id));
  }

  private static Refusal missing(String id) {
    return new Refusal(Refusal.Reason.NOT_FOUND, "there is no blueprint '%s'".formatted(id));
  }
}
