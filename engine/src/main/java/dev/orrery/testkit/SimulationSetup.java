package dev.orrery.testkit;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import dev.orrery.api.Arguments;
import dev.orrery.api.Cancellation;
import dev.orrery.api.OperationRef;
import dev.orrery.api.PluginInfo;
import dev.orrery.api.Refusal;
import dev.orrery.api.audit.Audit;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.imports.StoredImports;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.engine.runtime.EngineSettings;
import dev.orrery.spi.plugin.Plugin;
import dev.orrery.spi.workflow.Workflow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** All that was said to a {@link Simulation}. It is changed only while it is a fresh copy. */
final class SimulationSetup {
  /** How the operations that a selector names behave. */
  record Rule(OperationSelector operations, Script script) {}

  /**
   * A workflow, with its parameters.
   *
   * @param deploymentId absent for the simulated deployment itself
   */
  record WorkflowRun(Optional<String> deploymentId, String workflow, Arguments parameters) {
    WorkflowRun(String workflow, Arguments parameters) {
      this(Optional.empty(), workflow, parameters);
    }
  }

  /** Another deployment, to be made of these files. */
  record Beside(String id, Bundle blueprint, Arguments inputs) {}

  private static final Duration NEVER = Duration.ofDays(36_500);

  /** Who asks for the execution to end, and after which of its writes. */
  record Cancel(int write, Cancellation how) {}

  DeploymentSource origin;
  final List<Rule> rules = new ArrayList<>();
  final List<InjectedFault> declaredFaults = new ArrayList<>();
  final List<Check<SimulatedMoment>> invariants = new ArrayList<>();
  final List<Check<SimulatedRun>> endConditions = new ArrayList<>();
  final List<FakeWorld.Observer<Worlds>> observers = new ArrayList<>();

  /** By name, the plugins that act on a fake world. */
  final Map<String, Script> worldPlugins = new HashMap<>();

  final List<WorkflowRun> prelude = new ArrayList<>();
  final List<WorkflowRun> meanwhile = new ArrayList<>();
  final List<Beside> beside = new ArrayList<>();
  final List<Audit> copies = new ArrayList<>();
  final Map<String, Map<String, List<String>>> changedSecrets = new TreeMap<>();
  final List<OperationSelector> unsafeToRepeat = new ArrayList<>();
  final List<Workflow> workflows = new ArrayList<>();
  final Map<String, Bundle> uploads = new LinkedHashMap<>();
  final Map<String, Plugin> plugins = new HashMap<>();

  /** By name, the plugins that only offer workflows, and whose operations are scripted. */
  final Map<String, Plugin> scriptedPlugins = new HashMap<>();

  Arguments inputs = Arguments.none();
  Config config = ConfigFactory.empty();
  StoredImports uploaded = StoredImports.NONE;
  Duration usualDuration = Duration.ofSeconds(1);
  Optional<Simulator> simulator = Optional.empty();
  Optional<Cancel> cancel = Optional.empty();
  List<PluginInfo> installed = List.of();
  boolean runsScripts = true;
  boolean storedScripts;
  boolean followsCopy;

  boolean forced;
  boolean customParameters;
  boolean resuming;
  long seed;
  int threads = 1;
  boolean randomFaults;
  boolean checkingReplay;
  boolean checkingResources;
  boolean timedByHistory = true;

  boolean swept;
  boolean deferringNames;
  boolean requiringSameResults;

  /** What an earlier run left, of which each run takes a copy. */
  Worlds worlds = new Worlds();

  /** If present, these take the place of the declared faults and the random ones. */
  Optional<List<InjectedFault>> onlyFaults = Optional.empty();

  /** What {@link #config} says, once a run has read it. The copies for further runs keep it. */
  private Optional<EngineSettings> givenSettings = Optional.empty();

  SimulationSetup(DeploymentSource origin) {
    this.origin = origin;
  }

  @SuppressWarnings("ReferenceEquality") // Equal settings from two files may mean two paths.
  SimulationSetup with(Consumer<SimulationSetup> change) {
    SimulationSetup copy = new SimulationSetup(origin);
    copy.rules.addAll(rules);
    copy.declaredFaults.addAll(declaredFaults);
    copy.invariants.addAll(invariants);
    copy.endConditions.addAll(endConditions);
    copy.observers.addAll(observers);
    copy.worldPlugins.putAll(worldPlugins);
    copy.prelude.addAll(prelude);
    copy.meanwhile.addAll(meanwhile);
    copy.beside.addAll(beside);
    copy.copies.addAll(copies);
    copy.changedSecrets.putAll(changedSecrets);
    copy.unsafeToRepeat.addAll(unsafeToRepeat);
    copy.workflows.addAll(workflows);
    copy.plugins.putAll(plugins);
    copy.scriptedPlugins.putAll(scriptedPlugins);
    copy.uploads.putAll(uploads);
    copy.inputs = inputs;
    copy.config = config;
    copy.uploaded = uploaded;
    copy.usualDuration = usualDuration;
    copy.simulator = simulator;
    copy.cancel = cancel;
    copy.installed = installed;
    copy.runsScripts = runsScripts;
    copy.storedScripts = storedScripts;
    copy.followsCopy = followsCopy;

    copy.forced = forced;
    copy.customParameters = customParameters;
    copy.resuming = resuming;
    copy.seed = seed;
    copy.threads = threads;
    copy.randomFaults = randomFaults;
    copy.checkingReplay = checkingReplay;
    copy.checkingResources = checkingResources;
    copy.timedByHistory = timedByHistory;

    copy.swept = swept;
    copy.deferringNames = deferringNames;
    copy.requiringSameResults = requiringSameResults;
    copy.worlds = worlds;
    copy.onlyFaults = onlyFaults;
    change.accept(copy);
    copy.givenSettings = copy.config == config ? givenSettings : Optional.empty();
    return copy;
  }

  void extendWith(Plugin plugin) {
    if (plugin.staysInTheEngine()) {
      plugins.put(plugin.name(), plugin);
    } else if (!plugin.runsPluginCode()) {
      scriptedPlugins.put(plugin.name(), plugin);
    }
  }

  /** The plugins to which a blueprint may map workflows. */
  List<Plugin> workflowPlugins() {
    return Stream.concat(scriptedPlugins.values().stream(), plugins.values().stream()).toList();
  }

  /** The faults that are to happen, apart from random ones. */
  List<InjectedFault> faults() {
    return onlyFaults.orElse(declaredFaults);
  }

  boolean hasRandomFaults() {
    return randomFaults && onlyFaults.isEmpty();
  }

  boolean hasOnlyCrashes() {
    return faults().stream().allMatch(CrashPoint.class::isInstance);
  }

  SimulationSetup withOnly(List<InjectedFault> faults) {
    return with(copy -> copy.onlyFaults = Optional.of(faults));
  }

  SimulationSetup withFault(InjectedFault another) {
    return onlyFaults.isPresent()
        ? withOnly(Stream.concat(faults().stream(), Stream.of(another)).toList())
        : with(
            copy -> {
              copy.declaredFaults.add(another);
              copy.swept = true;
            });
  }

  /** Whether its runs have the declared crashes, and no other fault. */
  boolean isPlain() {
    return !hasRandomFaults() && !swept && Set.copyOf(faults()).equals(Set.copyOf(declaredFaults));
  }

  /** With this seed's random faults, besides the faults that it has. */
  SimulationSetup withRandomFaults(long otherSeed) {
    return with(
        copy -> {
          copy.declaredFaults.clear();
          copy.declaredFaults.addAll(faults());
          copy.onlyFaults = Optional.empty();
          copy.randomFaults = true;
          copy.seed = otherSeed;
        });
  }

  /** Whether a run may leave something that a copy of its store and its worlds would lack. */
  boolean hasStateOutside() {
    return plugins.values().stream().anyMatch(plugin -> !plugin.staysInTheEngine())
        || workflows.stream().anyMatch(workflow -> !workflow.isPure())
        || rules.stream().anyMatch(rule -> rule.script().mayKeepState());
  }

  /** What has a real plugin of this name run an attempt. */
  Optional<Script> pluginScript(String name) {
    return Optional.ofNullable(worldPlugins.get(name))
        .or(() -> Optional.ofNullable(plugins.get(name)).map(real -> Script.doing(real::run)));
  }

  EngineSettings givenSettings() {
    EngineSettings given = givenSettings.orElseGet(() -> EngineSettings.of(config));
    givenSettings = Optional.of(given);
    return given;
  }

  EngineSettings settings(KnownHistory known) {
    EngineSettings given = givenSettings();
    Duration longestWait =
        Stream.concat(
                Stream.of(
                    usualDuration,
                    timedByHistory ? known.longest() : Duration.ZERO,
                    given.retries().interval()),
                rules.stream().flatMap(rule -> rule.script().durations()))
            .max(Comparator.naturalOrder())
            .orElseThrow();
    // Each resend is work, so a long wait gets only so many, and next to none if nothing is lost.
    // The faults of a random run bring its resends with them, or they would not repeat it.
    boolean lossy = hasRandomFaults() || !hasOnlyCrashes();
    Duration resend = lossy ? Duration.ofSeconds(1).plus(longestWait.dividedBy(100)) : NEVER;

    return new EngineSettings(
        given.concurrency(),
        given.retries(),
        given.failureGrace(),
        given.executionMemory(),
        resend,
        given.safetyInterval(),
        given.credentialNames(),
        given.logRetention(),
        given.providerContext(),
        given.imports(),
        given.notifications());
  }

  /** Whether rules and crashes may name instances that only running the workflows will show. */
  boolean mayAddInstances(WorkflowRun call) {
    return !uploads.isEmpty()
        || !beside.isEmpty()
        || !copies.isEmpty()
        || Stream.concat(prelude.stream(), Stream.of(call))
            .anyMatch(asked -> !Set.of("install", "uninstall").contains(asked.workflow()));
  }

  /** The script of the last rule that names the operation. */
  Optional<Script> scriptFor(OperationRef operation, Layout layout) {
    return rules.stream()
        .filter(rule -> rule.operations().matches(operation, layout))
        .reduce((earlier, later) -> later)
        .map(Rule::script);
  }

  /**
   * Checks that every rule and crash names something, in one of the layouts.
   *
   * @throws Refusal if one does not
   */
  void checkAgainst(Supplier<Stream<Layout>> layouts) {
    // What they named in an earlier run may be gone since.
    if (!deferringNames && !(origin instanceof DeploymentSource.Earlier)) {
      checkNames(layouts);
    }
  }

  void checkNames(Supplier<Stream<Layout>> layouts) {
    for (Rule rule : rules) {
      List<OperationRef> named = rule.operations().resolve(layouts.get());
      checkReads(rule, layouts);
      if (rule.script().writes().anyMatch(write -> write.end() != Script.End.SELF)
          && named.stream().anyMatch(each -> each.relationship().isEmpty())) {
        throw Refusal.invalid(
            "'%s' is no relationship's operation, so it has no source or target to write to"
                .formatted(rule.operations().text()));
      }
    }
    unsafeToRepeat.forEach(each -> each.resolve(layouts.get()));
    for (InjectedFault crash : faults()) {
      if (crash instanceof CrashPoint.After after) {
        after.operation().resolve(layouts.get());
      } else if (crash instanceof CrashPoint.During during) {
        during.operation().resolve(layouts.get());
      }
    }
  }

  private static void checkReads(Rule rule, Supplier<Stream<Layout>> layouts) {
    Optional<String> unknown =
        rule.script()
            .writes()
            .flatMap(write -> AttributeRead.in(write.value()))
            .map(AttributeRead::node)
            .filter(node -> !AttributeRead.PRONOUNS.contains(node))
            .filter(node -> layouts.get().noneMatch(each -> each.plan().nodes().containsKey(node)))
            .findFirst();
    if (unknown.isPresent()) {
      throw Refusal.invalid(
          "a value that '%s' is to set reads '%s', which is no node"
              .formatted(rule.operations().text(), unknown.get()));
    }
  }

  /** Whether a real deployment, and so its code, is in the simulation. */
  boolean hasCopy() {
    return followsCopy || origin instanceof DeploymentSource.Copy || !copies.isEmpty();
  }
}
