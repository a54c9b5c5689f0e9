package dev.orrery.testkit;

import dev.orrery.engine.plugin.InstalledPlugins;
import dev.orrery.engine.simulation.MemoryStorage;
import dev.orrery.engine.simulation.VirtualSystem;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.testkit.SimulationSetup.WorkflowRun;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Where every run of one simulation begins: the deployment, after the earlier workflows. */
record RunOrigin(
    VirtualSystem system,
    ScriptWorkflows scripts,
    WorkflowRun call,
    MemoryStorage storage,
    Worlds worlds,
    List<String> warnings) {

  static RunOrigin prepare(
      VirtualSystem system, ScriptWorkflows scripts, SimulationSetup setup, WorkflowRun call) {
    SimulationSetup faultless =
        setup.with(
            changed -> {
              changed.randomFaults = false;
              changed.invariants.clear();
              changed.seed = 0;
            });
    MemoryStorage storage = setup.origin.history();
    setup.copies.forEach(audit -> DeploymentSource.Copy.restore(audit, storage));
    setup.installed.forEach(
        new InstalledPlugins(storage.documents(), new ContentStore(storage.blobs()))::copy);
    RunState state = new RunState(storage, setup.worlds.copy(), faultless.withOnly(List.of()));
    if (!(setup.origin instanceof DeploymentSource.Earlier)) {
      state.worlds.known = KnownHistory.of(storage, setup.changedSecrets);
    }
    List<String> warnings;
    try (EngineRun run = new EngineRun(system, state, faultless, scripts)) {
      warnings = run.prepare(call);
    }
    if (state.failure.isPresent()) {
      Check.Failure failure = state.failure.get();
      throw new AssertionError(
          "'%s' failed in an earlier workflow: %s".formatted(failure.check(), failure.problem()),
          failure.cause().orElse(null));
    }
    if (setup.checkingResources) {
      ResourceCheck.begin(state, setup);
    }
    return new RunOrigin(system, scripts, call, storage, state.worlds, warnings);
  }

  /** The same origin for another thread. Runs only read it. */
  RunOrigin on(VirtualSystem ownSystem, ScriptWorkflows ownScripts) {
    return new RunOrigin(ownSystem, ownScripts, call, storage, worlds, warnings);
  }

  /** A run, after which every rule and crash must have named something. */
  SimulatedRun firstRun(SimulationSetup setup) {
    SimulatedRun run = run(setup);
    if (setup.mayAddInstances(call)) {
      setup.checkAgainst(run::layouts);
    }
    run.requireNamedNodes();
    return run;
  }

  SimulatedRun run(SimulationSetup setup) {
    return run(setup, EngineRun.CrashPoints.IGNORED);
  }

  SimulatedRun run(SimulationSetup setup, EngineRun.CrashPoints listener) {
    return finish(new RunState(storage.fork(), worlds.copy(), setup), setup, listener);
  }

  /** Takes a run on from this state, with a new engine after each crash. */
  SimulatedRun finish(RunState from, SimulationSetup setup, EngineRun.CrashPoints listener) {
    RunState state = from;
    while (true) {
      try (EngineRun run = new EngineRun(system, state, setup, scripts)) {
        Optional<RunState> afterCrash = run.carryOn(call, listener);
        if (afterCrash.isEmpty()) {
          return new SimulatedRun(
              setup.seed, state, call.parameters().typedBy(Map.of()).truthy(), warnings);
        }
        state = afterCrash.get();
      }
    }
  }
}
