package dev.orrery.testkit;

import dev.orrery.api.BlueprintInfo;
import dev.orrery.api.InvalidInput;
import dev.orrery.api.Refusal;
import dev.orrery.api.audit.Archive;
import dev.orrery.api.audit.Audit;
import dev.orrery.api.audit.EventFilter;
import dev.orrery.dsl.api.BlueprintCompiler;
import dev.orrery.dsl.api.Compilation;
import dev.orrery.dsl.api.Compiled;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.imports.ImportSettings;
import dev.orrery.dsl.api.imports.StoredImports;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.read.replay.HistoryStart;
import dev.orrery.engine.runtime.EngineSettings;
import dev.orrery.engine.simulation.MemoryStorage;
import dev.orrery.engine.simulation.SimulatedEngine;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Where a simulated deployment comes from. */
sealed interface DeploymentSource {
  String deploymentId();

  /** A store that holds whatever history the deployment has. */
  MemoryStorage history();

  /** Has the engine make the deployment, unless its history holds it. */
  void deploy(SimulatedEngine engine, SimulationSetup setup);

  /** A new deployment of a blueprint. */
  final class Blueprint implements DeploymentSource {
    private record Importing(ImportSettings settings, StoredImports uploaded) {}

    private final Bundle files;

    /** Imports are resolved once, for all the runs of a search. */
    private final Map<Importing, Bundle> resolved = new ConcurrentHashMap<>();

    Blueprint(Bundle files) {
      this.files = files;
    }

    @Override
    public String deploymentId() {
      return "simulated";
    }

    @Override
    public MemoryStorage history() {
      return new MemoryStorage();
    }

    @Override
    public void deploy(SimulatedEngine engine, SimulationSetup setup) {
      Bundle bundle =
          resolved.computeIfAbsent(
              new Importing(EngineSettings.importsOf(setup.config), setup.uploaded), this::resolve);
      engine.await(
          orrery ->
              orrery.deployments().apply(deploymentId(), bundle, setup.inputs, EngineRun.USER));
    }

    private Bundle resolve(Importing importing) {
      Compilation<Compiled> compiled =
          new BlueprintCompiler()
              .withSettings(importing.settings())
              .withStored(importing.uploaded())
              .reusing(files.earlier())
              .within(files.within())
              .compileWithSources(files.mainFile());
      return files.reusing(InvalidInput.requireValid(compiled).sources());
    }
  }

  /** The deployment as a simulated run left it. */
  record Earlier(String deploymentId, MemoryStorage storage) implements DeploymentSource {
    @Override
    public MemoryStorage history() {
      return storage.copy();
    }

    @Override
    public void deploy(SimulatedEngine engine, SimulationSetup setup) {}
  }

  /** A copy of a real deployment. */
  record Copy(Audit audit, List<BlueprintInfo> blueprints) implements DeploymentSource {
    private static final int FAR_NUMBER = 1_000_000_000;

    @Override
    public String deploymentId() {
      return audit.deploymentId();
    }

    @Override
    public MemoryStorage history() {
      MemoryStorage storage = new MemoryStorage();
      restore(audit, storage);
      blueprints.forEach(storage.catalog()::putBlueprint);
      return storage;
    }

    static void restore(Audit audit, MemoryStorage storage) {
      storage.alsoLookIn(audit::file);
      if (audit.archive().isPresent()) {
        storage.beginAt(HistoryStart.of(audit));
      }
      // Not the raw rows: this way a missing event stops the copy.
      audit.events(EventFilter.ALL, event -> storage.restore(event.row()));
      // New instances' ids are made from numbers, which must lie far from those that are in use.
      long journaled = storage.rows().size() + audit.archive().map(Archive::sequence).orElse(0L);
      var unused = storage.reserveNumbers(FAR_NUMBER + (int) (journaled % 1_000_000) * 1_000);
    }

    @Override
    public void deploy(SimulatedEngine engine, SimulationSetup setup) {
      if (setup.inputs.typedBy(Map.of()).truthy()) {
        throw Refusal.invalid("a rehearsal keeps the deployment's own inputs");
      }
      if (engine.storage().catalog().deployment(deploymentId()).isEmpty()) {
        throw Deployment.missing(deploymentId());
      }
    }
  }
}
