package dev.orrery.testkit;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.api.Arguments;
import dev.orrery.api.BlueprintInfo;
import dev.orrery.api.Blueprints;
import dev.orrery.api.Cancellation;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.Extensions;
import dev.orrery.api.Orrery;
import dev.orrery.api.PluginInfo;
import dev.orrery.api.Refusal;
import dev.orrery.api.audit.Audit;
import dev.orrery.api.update.InstanceRevision;
import dev.orrery.dsl.api.bundle.BlueprintSource;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.bundle.Bundles;
import dev.orrery.dsl.api.imports.StoredImports;
import dev.orrery.spi.plugin.Plugin;
import dev.orrery.spi.workflow.Workflow;
import dev.orrery.testkit.SimulationSetup.WorkflowRun;
import dev.orrery.testkit.scenario.Scenario;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * A workflow run on the real actors, with virtual time and with scripts in place of plugins. One
 * seed always gives one history. Nothing outside the JVM is touched, except that a Python
 * workflow's script really runs.
 *
 * <pre>{@code
 * SimulatedRun run = Simulation.of(Path.of("shop/blueprint.yaml"))
 *     .on("database", "start", failTimes(2).thenSucceed())
 *     .crashAfter("database", "configure")
 *     .execute("install");
 * }</pre>
 *
 * <p>Operations are named by {@code who} and {@code operation}. {@code who} is a node, {@code
 * node#index}, or an instance's id, or two of those for one relationship, as in {@code web>db}.
 * {@code operation} is a short or a full name, which may follow {@code source.} or {@code target.}.
 *
 * <p>A simulation is immutable. What is wrong with it is thrown as a {@link Refusal} when it runs.
 */
public final class Simulation {
  private final SimulationSetup setup;

  private Simulation(SimulationSetup setup) {
    this.setup = setup;
  }

  /** A new deployment of the blueprint in this main file. */
  public static Simulation of(Path blueprint) {
    return of(bundleOf(blueprint));
  }

  static Bundle bundleOf(Path blueprint) {
    try (BlueprintSource source = Bundles.open(blueprint, Optional.empty())) {
      if (!Files.isSameFile(source.mainFile(), blueprint)) {
        throw Refusal.invalid(blueprint + " is not a blueprint's main file");
      }
      return source.bundle();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A new deployment of a blueprint, whose files must stay until the simulation has run. */
  public static Simulation of(Bundle blueprint) {
    return from(new DeploymentSource.Blueprint(blueprint));
  }

  /**
   * A copy of a real deployment, as its history leaves it. The original is only read. Its checks
   * answer as they last did until their instances are mended, and its operations take as long as
   * they have.
   */
  public static Simulation rehearsing(Audit deployment) {
    return rehearsing(deployment, List.of());
  }

  /** The same, with blueprints of the original's store that an {@code update} may name. */
  public static Simulation rehearsing(Audit deployment, List<BlueprintInfo> blueprints) {
    return from(new DeploymentSource.Copy(deployment, List.copyOf(blueprints)));
  }

  private static Simulation from(DeploymentSource origin) {
    SimulationSetup setup = new SimulationSetup(origin);
    ServiceLoader.load(Plugin.class).forEach(setup::extendWith);
    ServiceLoader.load(Workflow.class).forEach(setup.workflows::add);
    return new Simulation(setup);
  }

  private Simulation with(Consumer<SimulationSetup> change) {
    return new Simulation(setup.with(change));
  }

  public Simulation inputs(Arguments inputs) {
    return with(copy -> copy.inputs = inputs);
  }

  /** Uploads another blueprint first, for an {@code update} or for a child deployment. */
  public Simulation uploading(String blueprintId, Bundle blueprint) {
    return with(copy -> copy.uploads.put(blueprintId, blueprint));
  }

  public Simulation uploading(String blueprintId, Path mainFile) {
    return uploading(blueprintId, bundleOf(mainFile));
  }

  /**
   * Makes another deployment first, and runs nothing on it. The simulated one's id is {@code
   * simulated}.
   */
  public Simulation beside(String deploymentId, Bundle blueprint, Arguments inputs) {
    return with(
        copy -> copy.beside.add(new SimulationSetup.Beside(deploymentId, blueprint, inputs)));
  }

  /** Puts a copy of a real deployment beside the simulated one. The original is only read. */
  public Simulation beside(Audit deployment) {
    return with(copy -> copy.copies.add(deployment));
  }

  /**
   * Tells a copy of a deployment which of its instances a changed secret has left stale, since its
   * history does not say.
   *
   * @param instances the original's {@link Deployments#instanceRevisions}
   */
  public Simulation withChangedSecrets(
      String deploymentId, Map<String, InstanceRevision> instances) {
    Map<String, List<String>> stale = new TreeMap<>();
    instances.forEach((id, each) -> stale.put(id, each.changedSecrets()));
    stale.values().removeIf(List::isEmpty);
    return stale.isEmpty() ? this : with(copy -> copy.changedSecrets.put(deploymentId, stale));
  }

  /** As {@link #after(String, Arguments)}, on another deployment. */
  public Simulation afterOn(String deploymentId, String workflow, Arguments parameters) {
    return with(
        copy -> copy.prelude.add(new WorkflowRun(Optional.of(deploymentId), workflow, parameters)));
  }

  /** Starts a workflow on another deployment, as soon as the simulated one has started. */
  public Simulation meanwhileOn(String deploymentId, String workflow, Arguments parameters) {
    return with(
        copy ->
            copy.meanwhile.add(new WorkflowRun(Optional.of(deploymentId), workflow, parameters)));
  }

  /** As {@link ExecutionRequest#withForce}, for every workflow. */
  public Simulation force(boolean forced) {
    return with(copy -> copy.forced = forced);
  }

  /** As {@link ExecutionRequest#withCustomParameters}, for every workflow. */
  public Simulation customParameters(boolean allowed) {
    return with(copy -> copy.customParameters = allowed);
  }

  /** Picks the order of all that may happen in any order. It is 0 unless set. */
  public Simulation seed(long seed) {
    return with(copy -> copy.seed = seed);
  }

  /** The engine's settings under {@code orrery}, over any given before. */
  public Simulation config(Config config) {
    return with(copy -> copy.config = config.withFallback(copy.config));
  }

  /** Where {@code blueprint:} imports lead, such as an engine's {@link Blueprints#forImport}. */
  public Simulation importingFrom(StoredImports uploaded) {
    return with(copy -> copy.uploaded = uploaded);
  }

  /** How often a failed operation is retried (-1 for no limit), and the pause before each retry. */
  public Simulation retries(int limit, Duration interval) {
    return config(
        ConfigFactory.parseMap(
            Map.of(
                "orrery.operations.retries", limit, "orrery.operations.retry-interval", interval)));
  }

  /**
   * How long an attempt takes when its script does not say. Unless it is set, that is as long as in
   * a copied deployment's history, or else one second.
   */
  public Simulation usualDuration(Duration duration) {
    return with(
        copy -> {
          copy.usualDuration = duration;
          copy.timedByHistory = false;
        });
  }

  /** Scripts an operation, in place of any earlier script for it. Any other just succeeds. */
  public Simulation on(String who, String operation, Script script) {
    OperationSelector operations = OperationSelector.of(who, operation);
    return with(copy -> copy.rules.add(new SimulationSetup.Rule(operations, script)));
  }

  /** Takes scripts, crashes and expectations from a {@link Scenario} file. */
  public Simulation scenario(Path file) {
    return Scenario.read(file).applyTo(this);
  }

  /**
   * Lets scripts and crashes name what this run does not have, such as a node that a {@linkplain
   * #following later workflow} adds. Use {@link #checkNamesIn} on the last run.
   */
  public Simulation deferringNames() {
    return with(copy -> copy.deferringNames = true);
  }

  /** Refuses a script or a crash that names nothing which the run's deployments have ever had. */
  public void checkNamesIn(SimulatedRun run) {
    setup.checkNames(run::layouts);
  }

  /**
   * Has a real plugin run its operations, unless they are scripted. It runs on the simulation's one
   * thread, and whatever it does to the world really happens.
   */
  public Simulation plugin(Plugin plugin) {
    return with(copy -> copy.plugins.put(plugin.name(), plugin));
  }

  /**
   * Has a real plugin run its operations on the run's own fake world, unless they are scripted.
   *
   * @param plugin makes the plugin, for each attempt, so it must keep its state in the world
   */
  public <W> Simulation plugin(FakeWorld<W> world, Function<W, Plugin> plugin) {
    String name;
    try (Plugin sample = plugin.apply(world.fresh.get())) {
      name = sample.name();
    }
    Script script =
        Script.doing(
            world,
            (state, call) -> {
              try (Plugin made = plugin.apply(state)) {
                return made.run(call);
              }
            });
    return with(copy -> copy.worldPlugins.put(name, script));
  }

  /** Lets a fake world follow every attempt that does its work, also in the earlier workflows. */
  public <W> Simulation afterEachAttempt(FakeWorld<W> world, FakeWorld.Observer<W> observer) {
    return with(
        copy ->
            copy.observers.add(
                (worlds, call, outcome) -> observer.attempted(worlds.get(world), call, outcome)));
  }

  /**
   * Checks a condition after every journal write of every run, and after each attempt that touched
   * a world, but not in the {@linkplain #after earlier workflows}. If it is false or throws, the
   * simulation throws a {@link SimulationFailure}.
   */
  public Simulation invariant(String name, Predicate<SimulatedMoment> holds) {
    return with(copy -> copy.invariants.add(new Check<>(name, holds)));
  }

  /** The same for a condition on each run when it has ended. */
  public Simulation atEnd(String name, Predicate<SimulatedRun> holds) {
    return with(copy -> copy.endConditions.add(new Check<>(name, holds)));
  }

  /**
   * Has {@link #explore} and {@link #sweep} throw a {@link SimulationFailure} at the first run that
   * deviates, in place of listing all that do. With {@link #onlyFaults}, {@link #execute} compares
   * its run with a plain one: that of the same seed if the faults add only a crash, and else that
   * of seed 0.
   */
  public Simulation requiringSameResults() {
    return with(copy -> copy.requiringSameResults = true);
  }

  /** Adds a workflow, as {@link Orrery.Builder#workflow} does. */
  public Simulation workflow(Workflow workflow) {
    return with(copy -> copy.workflows.add(workflow));
  }

  /**
   * Adds these workflows and plugins. The workflows run, as do those that the plugins offer. A
   * plugin's operations are scripted, unless it {@linkplain Plugin#staysInTheEngine stays in the
   * engine}. What the class path lists for {@link ServiceLoader} is added so without this call,
   * except a {@code PluginProvider}'s plugins.
   */
  public Simulation extensions(Extensions extensions) {
    return with(
        copy -> {
          copy.workflows.addAll(extensions.workflows());
          extensions.plugins().forEach(copy::extendWith);
        });
  }

  /** The Python plugins of a rehearsed deployment's store, whose workflows it can then run. */
  public Simulation installed(List<PluginInfo> plugins) {
    return with(copy -> copy.installed = List.copyOf(plugins));
  }

  /** Refuses a workflow that is a script, as a dry run does. Otherwise the script really runs. */
  public Simulation withoutScripts() {
    return with(copy -> copy.runsScripts = false);
  }

  /**
   * Lets a simulation with a copy of a real deployment run Python workflows, on this machine and as
   * this user. Otherwise it refuses them, since their code may be the store's.
   */
  public Simulation withStoredScripts() {
    return with(copy -> copy.storedScripts = true);
  }

  /** Runs a workflow beforehand, with the same scripts but with no crash or random fault. */
  public Simulation after(String workflow, Arguments parameters) {
    return with(copy -> copy.prelude.add(new WorkflowRun(workflow, parameters)));
  }

  public Simulation after(String workflow) {
    return after(workflow, Arguments.none());
  }

  /** Kills the engine when the operation's first success has been stored. Another carries on. */
  public Simulation crashAfter(String who, String operation) {
    return with(
        copy ->
            copy.declaredFaults.add(new CrashPoint.After(OperationSelector.of(who, operation))));
  }

  /** Kills the engine when the operation has first done its work, before its outcome is stored. */
  public Simulation crashDuring(String who, String operation) {
    return with(
        copy ->
            copy.declaredFaults.add(new CrashPoint.During(OperationSelector.of(who, operation))));
  }

  /**
   * Kills the engine when the execution's journal write of this number, from 1, has been stored.
   */
  public Simulation crashAfterWrite(int number) {
    return with(copy -> copy.declaredFaults.add(new CrashPoint.AfterWrite(number)));
  }

  /** Cancels the execution when its journal write of this number, from 1, has been stored. */
  public Simulation cancelAfterWrite(int number, Cancellation how) {
    return with(copy -> copy.cancel = Optional.of(new SimulationSetup.Cancel(number, how)));
  }

  /** Resumes the execution once, with a reset, if it fails or is cancelled and can be resumed. */
  public Simulation resuming() {
    return with(copy -> copy.resuming = true);
  }

  /**
   * Begins where a run ended, with this simulation's scripts and settings. So each workflow of a
   * sequence can have faults of its own.
   */
  public Simulation following(SimulatedRun run) {
    return with(
        copy -> {
          copy.followsCopy = copy.hasCopy() || run.historyUse().isPresent();
          copy.origin = run.asOrigin();
          copy.worlds = run.worlds().copy();
          copy.prelude.clear();
          copy.uploads.clear();
          copy.beside.clear();
          copy.copies.clear();
        });
  }

  /**
   * Lets the seed also lose messages, fail journal writes, vary durations, and fail operations
   * within their retry limits. None of that should change a result.
   */
  public Simulation withRandomFaults() {
    return with(copy -> copy.randomFaults = true);
  }

  /**
   * Injects just these faults, in place of all crashes and random faults. With its seed, that
   * repeats a {@link SimulationFailure}.
   *
   * @param faults {@code none}, or as in {@code crash after write 7; fail attempt 1 of
   *     web#2.create}
   */
  public Simulation onlyFaults(String faults) {
    return new Simulation(setup.withOnly(FaultParser.read(faults)));
  }

  /**
   * Checks that no resource is created twice, destroyed without being asked for, or forgotten. An
   * instance's {@code create} is taken to make one resource, and its {@code delete} to remove it.
   */
  public Simulation checkingResources() {
    return with(copy -> copy.checkingResources = true)
        .invariant(ResourceCheck.NAME, ResourceCheck::holdsAt)
        .atEnd(ResourceCheck.NAME, ResourceCheck::holdsAfter);
  }

  /**
   * Checks that an operation never runs again after a failure, or after a crash has lost its
   * outcome. Any other is taken to carry on from what its earlier attempt left.
   */
  public Simulation unsafeToRepeat(String who, String operation) {
    OperationSelector operations = OperationSelector.of(who, operation);
    if (setup.unsafeToRepeat.contains(operations)) {
      return this;
    }
    return with(copy -> {
          copy.unsafeToRepeat.add(operations);
          copy.observers.add(RepeatCheck.watching(operations));
        })
        .invariant(RepeatCheck.NAME, RepeatCheck::holdsAt);
  }

  /** Compares each instance's whole state with its replay after every write. */
  public Simulation checkingReplay() {
    return with(copy -> copy.checkingReplay = true);
  }

  /**
   * Lets {@link #explore} and {@link #sweep} use up to so many threads, which changes no result.
   * Your scripts, checks and workflows are then called from all of them, each time with that run's
   * own world.
   */
  public Simulation threads(int most) {
    if (most < 1) {
      throw new IllegalArgumentException("a simulation needs at least one thread");
    }
    return with(copy -> copy.threads = most);
  }

  /** Runs on this simulator, which the caller closes. */
  public Simulation using(Simulator simulator) {
    return with(copy -> copy.simulator = Optional.of(simulator));
  }

  public SimulatedRun execute(String workflow) {
    return execute(workflow, Arguments.none());
  }

  /**
   * Runs a workflow once, to its end.
   *
   * @throws SimulationFailure if a check fails, as {@link #explore} and {@link #sweep} do too
   */
  public SimulatedRun execute(String workflow, Arguments parameters) {
    return started(
        new WorkflowRun(workflow, parameters),
        (origin, toRepeat) -> {
          if (setup.requiringSameResults && setup.onlyFaults.isPresent()) {
            return RepeatedRuns.repeat(origin, setup);
          }
          SimulatedRun run = origin.firstRun(setup);
          toRepeat.accept(run);
          new Shrinker(origin, setup, setup.endConditions).requirePassed(run);
          return run;
        });
  }

  public Findings explore(String workflow, int runs) {
    return explore(workflow, Arguments.none(), runs);
  }

  /**
   * Runs a workflow once as it is, and then with {@linkplain #withRandomFaults random faults} under
   * each of the next {@code runs} seeds. Finds the seeds that end with another status or other
   * outputs, or that break a promise.
   */
  public Findings explore(String workflow, Arguments parameters, int runs) {
    return started(
        new WorkflowRun(workflow, parameters),
        (origin, toRepeat) -> new Search(origin, setup, toRepeat).seeds(runs));
  }

  public Findings sweep(String workflow) {
    return sweep(workflow, Arguments.none());
  }

  /**
   * Runs a workflow once as it is, and then once for each of its journal writes, with a crash after
   * that write, and once for each attempt that touched a {@link FakeWorld}, with a crash before its
   * outcome is stored. Finds the writes after which a crash leads to another final state, or breaks
   * a promise.
   */
  public Findings sweep(String workflow, Arguments parameters) {
    return started(
        new WorkflowRun(workflow, parameters),
        (origin, toRepeat) -> new Search(origin, setup, toRepeat).crashes());
  }

  private <T> T started(WorkflowRun call, BiFunction<RunOrigin, Consumer<SimulatedRun>, T> work) {
    if (setup.simulator.isPresent()) {
      try (var scripts = new ScriptWorkflows(setup)) {
        return setup
            .simulator
            .get()
            .inTurn(
                (system, toRepeat) ->
                    work.apply(RunOrigin.prepare(system, scripts, setup, call), toRepeat));
      }
    }
    try (Simulator own = new Simulator()) {
      return using(own).started(call, work);
    }
  }
}
