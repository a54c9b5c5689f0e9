package dev.orrery.testkit;

import dev.orrery.api.Activity;
import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.InstanceState;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.Outputs;
import dev.orrery.api.Refusal;
import dev.orrery.api.audit.Attempt;
import dev.orrery.api.audit.Audit;
import dev.orrery.api.audit.Timeline;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.engine.audit.JournalAudit;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.instance.state.DurationText;
import dev.orrery.engine.instance.state.Instance;
import dev.orrery.engine.read.activity.ActivityReader;
import dev.orrery.engine.read.functions.FunctionEnvironment;
import dev.orrery.engine.read.replay.DeploymentReplay;
import dev.orrery.engine.read.replay.EventsAfterSnapshot;
import dev.orrery.engine.simulation.MemoryStorage;
import dev.orrery.engine.store.content.ContentStore;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A simulated execution that has ended. Operations are named as in {@link Simulation}. */
public final class SimulatedRun {
  /** An instance's state and runtime properties. */
  public record State(InstanceState state, Value.Dict runtimeProperties) {
    private static State of(Instance instance) {
      return new State(instance.state(), instance.properties());
    }
  }

  private final long seed;
  private final ExecutionInfo execution;
  private final Layout layout;
  private final MemoryStorage storage;
  private final InvariantCheckers checkers;
  private final InvariantChecker checker;
  private final RunState state;
  private final boolean hasParameters;
  private final List<String> warnings;

  SimulatedRun(long seed, RunState state, boolean hasParameters, List<String> earlierWarnings) {
    ExecutionInfo execution = state.storage.catalog().execution(state.started.get(0)).orElseThrow();
    this.seed = seed;
    this.state = state;
    this.hasParameters = hasParameters;
    this.storage = state.storage;
    this.checkers = state.checkers;
    this.checker = checkers.of(execution.deploymentId());
    this.layout = checker.layouts().findFirst().orElseThrow();
    this.warnings =
        Stream.concat(
                earlierWarnings.stream(),
                state.faults.missed().stream().map(SimulatedRun::neverCame))
            .toList();
    this.execution =
        FailedInstall.before(execution, storage.catalog().executionsOf(execution.deploymentId()))
            .filter(any -> execution.status() == ExecutionStatus.TERMINATED)
            .filter(any -> checker.spans().isEmpty())
            .map(install -> install.fail(execution))
            .orElse(execution);
  }

  private static String neverCame(InjectedFault fault) {
    String what = fault instanceof CrashPoint ? fault.text() : "fault '" + fault.text() + "'";
    return "the moment for the " + what + " never came";
  }

  public long seed() {
    return seed;
  }

  /**
   * Whether it ran as the simulation was written: with the declared crashes, but with no random
   * fault, no crash of a sweep, and no {@linkplain Simulation#onlyFaults other list of faults}.
   * Only such a run has exact attempts and times.
   */
  public boolean isPlain() {
    return state.plain;
  }

  /** One that ran no operation after a failed install counts as failed, whatever it journaled. */
  public ExecutionInfo execution() {
    return execution;
  }

  /** The virtual time from its start to its end. */
  public Duration duration() {
    return Duration.between(execution.createdAt(), execution.endedAt().orElseThrow());
  }

  /** How many atomic writes it made to the journal. */
  public int writes() {
    return state.writes;
  }

  /** How often the engine died. */
  public int crashes() {
    return state.crashes;
  }

  /**
   * The crashes and random faults that it met, in order, as {@link Simulation#onlyFaults} takes
   * them.
   */
  public List<String> faults() {
    return injected().stream().map(InjectedFault::text).toList();
  }

  /** What it took from its deployment's history; none unless that is a copy of a real one. */
  public Optional<HistoryUse> historyUse() {
    return Optional.of(state.historyUse)
        .filter(any -> state.worlds.known.covers(execution.deploymentId()));
  }

  /** The crashes and faults that were asked for, and whose moment never came. */
  public List<String> missedFaults() {
    return state.faults.missed().stream().map(InjectedFault::text).toList();
  }

  /** Whether an operation got as far as its script or plugin, in any of the deployments. */
  public boolean ran(String who, String operation) {
    OperationSelector selector = OperationSelector.of(who, operation);
    return checkers.all().stream()
        .anyMatch(
            one ->
                one.spans().stream()
                    .anyMatch(span -> one.wasCalled(span) && one.names(selector, span)));
  }

  /** This run's own world, as the run left it. */
  public <W> W world(FakeWorld<W> world) {
    return state.worlds.get(world);
  }

  /**
   * Why this may not be the run that was meant: an earlier workflow failed, or a crash never came.
   */
  public List<String> warnings() {
    return warnings;
  }

  /** The simulated journal, to ask any question of that a real one answers. */
  public Audit audit() {
    return JournalAudit.of(storage.history(), storage.blobs(), execution.deploymentId());
  }

  /** Every attempt in order, and the critical path. */
  public Timeline timeline() {
    return audit().timeline(execution.id());
  }

  /** The attempts at an operation that got as far as its script or plugin, in order. */
  public List<Attempt> attempts(String who, String operation) {
    Set<InvariantChecker.Span> wanted = Set.copyOf(spansOf(OperationSelector.of(who, operation)));
    List<InvariantChecker.Span> spans = checker.spans();
    List<Attempt> attempts = timeline().attempts();
    return IntStream.range(0, spans.size())
        .filter(i -> wanted.contains(spans.get(i)))
        .mapToObj(attempts::get)
        .toList();
  }

  public List<NodeInstanceInfo> instances() {
    return checker.replay().instancesIn(layout);
  }

  /** With what is sensitive masked. */
  public Outputs outputs() {
    Outputs marked =
        DeploymentReplay.evaluate(
            layout,
            layout.plan().outputs(),
            FunctionEnvironment.ofSimulated(storage).factsOf(checker.replay()));
    return new Outputs((Value.Dict) Sensitives.mask(marked.values()), marked.errors());
  }

  /** The deployments that exist at the end, in order of id, this one among them. */
  public List<DeploymentInfo> deployments() {
    return storage.catalog().deployments();
  }

  /** The instances of one of them. */
  public List<NodeInstanceInfo> instancesOf(String deploymentId) {
    InvariantChecker other = checkers.of(deploymentId);
    Layout latest = other.layouts().findFirst().orElseThrow(() -> Deployment.missing(deploymentId));
    return other.replay().instancesIn(latest);
  }

  /** All that one of them has run, oldest first. */
  public List<ExecutionInfo> executionsOf(String deploymentId) {
    return storage.catalog().executionsOf(deploymentId);
  }

  /** By instance id, the state that each instance's actor last had. */
  public Map<String, State> liveState() {
    // An instance that had nothing to do was never an actor.
    return states(id -> checker.live(id).orElseGet(() -> checker.replay().instance(id)));
  }

  /** By instance id, the state that a fresh replay of the journal gives. */
  public Map<String, State> replayedState() {
    var all =
        EventsAfterSnapshot.whole(
            storage.history(), new ContentStore(storage.blobs()), execution.deploymentId());
    DeploymentReplay replay = all.begin();
    all.replay(replay, entry -> {});
    return states(replay::instance);
  }

  private Map<String, State> states(Function<String, Instance> source) {
    Map<String, State> states = new LinkedHashMap<>();
    for (NodeInstance each : layout.instances()) {
      states.put(each.id(), State.of(source.apply(each.id())));
    }
    return states;
  }

  /**
   * Where the engine broke a promise: an operation ran again after its success or before its start
   * was stored, a state differed from its replay, or the history does not verify.
   */
  public List<String> violations() {
    return checkers.violations();
  }

  /** The reads, by operations that ran, of nodes that nothing orders before the reader. */
  public List<UnorderedRead> unorderedReads() {
    return UnorderedReads.among(
        checker.spans().stream().map(InvariantChecker.Span::operation).toList(), layout);
  }

  /** The execution's events and log lines, one to a line, with their virtual times. */
  public String history() {
    StringBuilder text = new StringBuilder();
    Predicate<Optional<String>> own = Optional.of(execution.id())::equals;
    ActivityReader.read(storage, execution.deploymentId(), own, each -> text.append(lineOf(each)));
    return text.toString();
  }

  private String lineOf(Activity event) {
    String time = DurationText.of(Duration.between(execution.createdAt(), event.time()));
    Optional<String> who = event.operation().map(Object::toString).or(event::instanceId);
    return "%8s s  %s: %s\n".formatted(time, who.orElse(event.deploymentId()), event.message());
  }

  /** Every layout that this deployment has had, and then those of the others. */
  Stream<Layout> layouts() {
    return Stream.concat(Stream.of(checker), checkers.all().stream())
        .distinct()
        .flatMap(InvariantChecker::layouts);
  }

  List<InjectedFault> injected() {
    return state.faults.happened();
  }

  MemoryStorage storage() {
    return storage;
  }

  Worlds worlds() {
    return state.worlds;
  }

  Optional<Check.Failure> failedInvariant() {
    return state.failure;
  }

  /** The calls that make its simulation give this run again. */
  String lineToRepeat() {
    return ".seed(%d%s).onlyFaults(%s).execute(%s%s)"
        .formatted(
            seed,
            seed == (int) seed ? "" : "L",
            ValueJson.write(Value.of(FaultParser.write(injected()))),
            ValueJson.write(Value.of(execution.workflowId())),
            hasParameters ? ", parameters" : "");
  }

  /** Whether it went on for so long after an operation had failed for good. */
  boolean outlastedAFailureBy(Duration time) {
    Instant latest = execution.endedAt().orElseThrow().minus(time);
    return !latest.isBefore(execution.createdAt())
        && timeline().attempts().stream()
            .filter(each -> each.ending() == Attempt.Ending.FAILED)
            .anyMatch(each -> !each.endedAt().orElseThrow().isAfter(latest));
  }

  /** Refuses an invariant that asked for a node which the deployment never had. */
  void requireNamedNodes() {
    for (String node : state.missedNodes) {
      if (checker.layouts().noneMatch(each -> each.plan().nodes().containsKey(node))) {
        throw Refusal.invalid(
            "an invariant names '%s', which is no node (the nodes are %s)"
                .formatted(node, String.join(", ", layout.plan().nodes().keySet())));
      }
    }
  }

  Stream<Layout> ownLayouts() {
    return checker.layouts();
  }

  ContentStore contents() {
    return new ContentStore(storage.blobs());
  }

  DeploymentSource asOrigin() {
    return new DeploymentSource.Earlier(execution.deploymentId(), storage);
  }

  /** Where the attempts at an operation stand in the journal. */
  List<InvariantChecker.Span> spansOf(OperationSelector selector) {
    selector.resolve(checker.layouts());
    return checker.spans().stream()
        .filter(checker::wasCalled)
        .filter(span -> checker.names(selector, span))
        .toList();
  }
}
