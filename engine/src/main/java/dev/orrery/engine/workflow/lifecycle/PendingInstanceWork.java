package dev.orrery.engine.workflow.lifecycle;

import dev.orrery.api.InstanceState;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.store.content.PlanRevision;
import dev.orrery.engine.workflow.WorkflowParameters;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Segment;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The work that an update, a heal or a reinstall still owes instances, as their system properties
 * note it. It outlives the execution, so that one after a failed or cancelled one finishes what
 * that began.
 */
public final class PendingInstanceWork {

  private static final String WORK = "pending_update";
  private static final String TURN = "pending_turn";
  private static final String INPUTS = "pending_inputs";
  private static final String RESTART = "pending_restart";
  private static final String LINK = "pending_link:";

  /** Stands before the key of a link. */
  private static final String LINK_INPUTS = "pending_inputs_of:";

  private static final String UNLINK = StepCollector.RELATIONSHIP + "unlink";
  private static final String ESTABLISH = StepCollector.RELATIONSHIP + "establish";
  private static final Value UNLINKED = Value.of("unlinked");

  /** While a link's operations run. If they are cut off, it is worth establishing and unlinking. */
  private static final Value UNSURE = Value.of("unsure");

  /** What one instance is owed. */
  public enum Work {
    /** It must end up started, from wherever it is. */
    INSTALL,
    /** It runs as an earlier plan defined it. */
    UPDATE,
    /** The same, and it is to be taken down for that. */
    REINSTALL;

    private Value label() {
      return Value.of(name().toLowerCase(Locale.ROOT));
    }
  }

  /** Where an instance stands in a rollout. */
  public enum Turn {
    /** Untouched, and owed work only because of what the plan changed. */
    OUTDATED,
    /** Untouched, and owed work for another reason. */
    WAITING,
    /** Its batch has begun and has not ended, so it may be out of service. */
    BEGUN;

    private Value label() {
      return Value.of(name().toLowerCase(Locale.ROOT));
    }
  }

  private final CurrentInstances instances;
  private final Layout layout;
  private final Function<String, Value.Dict> systemProperties;

  public PendingInstanceWork(CurrentInstances instances) {
    this.instances = instances;
    this.layout = instances.layout();
    this.systemProperties = instances.systemProperties();
  }

  public static PendingInstanceWork of(WorkflowContext context) {
    return new PendingInstanceWork(CurrentInstances.of(context));
  }

  /** The same notes, read as another plan numbers the links. */
  public PendingInstanceWork under(Layout other) {
    return new PendingInstanceWork(instances.in(other));
  }

  public Optional<Work> workOf(NodeInstance instance) {
    Value noted = systemProperties.apply(instance.id()).get(WORK).orElse(Value.none());
    return noted.truthy()
        ? Stream.of(Work.values()).filter(work -> work.label().equals(noted)).findFirst()
        : Optional.empty();
  }

  /** Whether these system properties note work that an execution still owes a live instance. */
  public static boolean saysUnfinished(Value.Dict systemProperties) {
    return systemProperties.get(TURN).equals(Optional.of(Turn.BEGUN.label()))
        || systemProperties.entries().keySet().stream()
            .anyMatch(
                key ->
                    List.of(WORK, INPUTS, RESTART).contains(key)
                        || key.startsWith(LINK)
                        || key.startsWith(LINK_INPUTS));
  }

  public boolean owes(NodeInstance instance, Work work) {
    return workOf(instance).equals(Optional.of(work));
  }

  public Optional<Turn> turnOf(NodeInstance instance) {
    return systemProperties
        .apply(instance.id())
        .get(TURN)
        .flatMap(
            noted ->
                Stream.of(Turn.values()).filter(turn -> turn.label().equals(noted)).findFirst());
  }

  public boolean hasBegun(NodeInstance instance) {
    return turnOf(instance).equals(Optional.of(Turn.BEGUN));
  }

  /** Whether it is still as it was when an update found that it is owed work. */
  public boolean isUntouched(NodeInstance instance) {
    return instances.stateOf(instance) == InstanceState.STARTED
        && turnOf(instance).filter(turn -> turn != Turn.BEGUN).isPresent();
  }

  /** What an update has noted of the attributes that the instance took as inputs. */
  public Optional<Value> inputsOf(NodeInstance instance) {
    return systemProperties.apply(instance.id()).get(INPUTS);
  }

  /** The same for the inputs of a link's {@code establish}. */
  public Optional<Value> inputsOf(NodeInstance source, Link link) {
    Value.Dict noted = systemProperties.apply(source.id());
    return noted.truthy() ? noted.get(LINK_INPUTS + keyOf(source, link)) : Optional.empty();
  }

  public List<Step> notingLinkInputs(NodeInstance source, Map<Link, Value> notes) {
    Map<String, Value> values = new LinkedHashMap<>();
    notes.forEach((link, note) -> values.put(LINK_INPUTS + keyOf(source, link), note));
    return values.isEmpty()
        ? List.of()
        : List.of(new Step.SetSystemProperties(new Value.Dict(values), List.of()));
  }

  public List<Step> forgettingLinkInputs(NodeInstance source, List<Link> except) {
    Set<String> kept = new HashSet<>();
    except.forEach(link -> kept.add(LINK_INPUTS + keyOf(source, link)));
    return forgetting(source, key -> key.startsWith(LINK_INPUTS) && !kept.contains(key));
  }

  /** The step, if one is needed, that drops the notes which end with the instance's life. */
  List<Step> deleted(NodeInstance instance) {
    return forgetting(
        instance, key -> key.equals(INPUTS) || key.equals(RESTART) || key.startsWith(LINK_INPUTS));
  }

  private List<Step> forgetting(NodeInstance instance, Predicate<String> which) {
    List<String> keys =
        systemProperties.apply(instance.id()).entries().keySet().stream().filter(which).toList();
    return keys.isEmpty()
        ? List.of()
        : List.of(new Step.SetSystemProperties(Value.Dict.EMPTY, keys));
  }

  private Step established(NodeInstance source, String key) {
    return systemProperties.apply(source.id()).get(LINK_INPUTS + key).isPresent()
        ? new Step.SetSystemProperties(Value.Dict.EMPTY, List.of(key, LINK_INPUTS + key))
        : struckOff(key);
  }

  /** The steps before a rolling restart stops an instance. Its turn in an update stays as it is. */
  static List<Step> restarting() {
    return List.of(
        note(RESTART, Value.of(true)),
        StoredVerdicts.status(false, Value.of("a restart has stopped it, and has not finished")));
  }

  /** The step, if one is needed, that says that what a rolling restart stopped runs again. */
  public List<Step> restarted(NodeInstance instance) {
    return isRestarting(instance.id())
        ? List.of(
            new Step.SetSystemProperties(Value.Dict.EMPTY, List.of(RESTART, StoredVerdicts.STATUS)))
        : List.of();
  }

  /** The step after the check that ends a restart, whose verdict stays. */
  static Step restartChecked() {
    return struckOff(RESTART);
  }

  /** Whether a restart has left an end of the link stopped, and nothing has found it well since. */
  public boolean awaitsRestart(NodeInstance source, Link link) {
    return Stream.of(source.id(), link.targetId())
        .anyMatch(id -> isRestarting(id) && instances.failedItsCheck(layout.instance(id)));
  }

  /** The step, if one is needed, that drops a restart's note once the instance is well again. */
  public List<Step> forgettingRestart(NodeInstance instance) {
    return forgetting(instance, key -> key.equals(RESTART) && !instances.failedItsCheck(instance));
  }

  private boolean isRestarting(String instanceId) {
    return systemProperties.apply(instanceId).get(RESTART).isPresent();
  }

  public static Step notingInputs(Optional<Value> note) {
    return note.map(value -> note(INPUTS, value)).orElse(struckOff(INPUTS));
  }

  /** Whether it is down, or on its way, only because an execution did not finish. */
  public boolean owesInstall(NodeInstance instance) {
    return owes(instance, Work.INSTALL) && instances.stateOf(instance) != InstanceState.STARTED;
  }

  /** Says so if any of these is started, and still runs as an earlier plan defined it. */
  public Optional<String> unfinishedUpdateOf(List<NodeInstance> chosen) {
    List<String> ids =
        chosen.stream()
            .filter(each -> instances.stateOf(each) == InstanceState.STARTED)
            .filter(each -> owes(each, Work.UPDATE) || owes(each, Work.REINSTALL))
            .map(NodeInstance::id)
            .toList();
    return ids.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "an update has not finished on %s: finish it with 'deployments update'"
                .formatted(WorkflowParameters.listed(ids)));
  }

  /** Whether the link may not be established, even if its source is started. */
  public boolean isLoose(NodeInstance source, Link link) {
    return noteOf(source, link).isPresent();
  }

  public boolean isSurelyLoose(NodeInstance source, Link link) {
    return noteOf(source, link).equals(Optional.of(UNLINKED));
  }

  private Optional<Value> noteOf(NodeInstance source, Link link) {
    Value.Dict noted = systemProperties.apply(source.id());
    return noted.truthy() ? noted.get(keyOf(source, link)) : Optional.empty();
  }

  /** The step, if one is needed, after which the instance is owed this and nothing else. */
  public List<Step> owing(NodeInstance instance, Optional<Work> work, List<Link> loose) {
    return owing(instance, work, turnOf(instance), loose);
  }

  public List<Step> owing(
      NodeInstance instance, Optional<Work> work, Optional<Turn> turn, List<Link> loose) {
    Map<String, Value> wanted = new LinkedHashMap<>();
    work.flatMap(any -> turn).ifPresent(each -> wanted.put(TURN, each.label()));
    work.ifPresent(each -> wanted.put(WORK, each.label()));
    loose.forEach(
        link -> wanted.put(keyOf(instance, link), noteOf(instance, link).orElse(UNLINKED)));
    Value.Dict noted = systemProperties.apply(instance.id());
    List<String> stale =
        noted.entries().keySet().stream()
            .filter(key -> key.equals(WORK) || key.equals(TURN) || key.startsWith(LINK))
            .filter(key -> !wanted.containsKey(key))
            .toList();
    wanted.entrySet().removeAll(noted.entries().entrySet());
    return wanted.isEmpty() && stale.isEmpty()
        ? List.of()
        : List.of(new Step.SetSystemProperties(new Value.Dict(wanted), stale));
  }

  public List<Step> settling(NodeInstance instance) {
    return owing(instance, Optional.empty(), List.of());
  }

  /** The step, if one is needed, that notes those of these links that have an establish to run. */
  public List<Step> loosening(NodeInstance source, List<Link> links) {
    Map<String, Value> notes = new LinkedHashMap<>();
    links.stream()
        .filter(link -> !isLoose(source, link))
        .filter(link -> !InstallSteps.establish(layout.nodeOf(source), List.of(link)).isEmpty())
        .forEach(link -> notes.put(keyOf(source, link), UNLINKED));
    return notes.isEmpty()
        ? List.of()
        : List.of(new Step.SetSystemProperties(new Value.Dict(notes), List.of()));
  }

  /** Unlinks these links of a source that stays, and notes that each is to be established again. */
  public List<Step> unlinking(NodeInstance source, List<Link> links) {
    List<Step> unlinks = UninstallSteps.unlink(instances, source, links, Step.OnFailure.IGNORE);
    List<Step> steps =
        withLinkNotes(
            source, withoutNeedlessUnlinks(source, unlinks), UNLINK, key -> note(key, UNLINKED));
    steps.addAll(loosening(source, links));
    return steps;
  }

  /** Establishes these links, and strikes each off. */
  public List<Step> establishing(NodeInstance source, List<Link> links) {
    List<Step> steps = new ArrayList<>();
    for (Link link : links) {
      List<Step> sides = InstallSteps.establish(layout.nodeOf(source), List.of(link));
      steps.addAll(withLinkNotes(source, sides, ESTABLISH, key -> established(source, key)));
      if (sides.isEmpty() && isLoose(source, link)) {
        steps.add(struckOff(keyOf(source, link)));
      }
    }
    return steps;
  }

  /** An install that also strikes off each link it establishes and each instance it starts. */
  public Schedule settledByInstall(Schedule install) {
    // A source has a segment for each target.
    Map<String, List<Step>> settlings = new HashMap<>();
    return rewritten(
        install,
        (instance, steps) -> {
          List<Step> settling = settlings.computeIfAbsent(instance.id(), any -> settling(instance));
          if (settling.isEmpty()) {
            return steps;
          }
          List<Step> longer =
              withLinkNotes(instance, steps, ESTABLISH, key -> established(instance, key));
          if (steps.contains(Step.set(InstanceState.STARTED))) {
            longer.addAll(settling);
          }
          return longer;
        });
  }

  /** An uninstall that is meant to last, so that what it deletes is owed nothing any more. */
  public Schedule settledByUninstall(Schedule uninstall, List<NodeInstance> chosen) {
    Schedule settled =
        rewritten(
            uninstall,
            (instance, steps) -> {
              List<Step> kept = new ArrayList<>(withoutNeedlessUnlinks(instance, steps));
              if (steps.isEmpty() || steps.contains(Step.set(InstanceState.DELETED))) {
                kept.addAll(settling(instance));
              }
              return kept;
            });
    // These wait for nothing: however far the uninstall gets, nobody wants them back.
    List<Segment> segments = new ArrayList<>(settled.segments());
    segments.addAll(
        InstanceOrder.none(
                chosen.stream().filter(this::owesInstall).toList(), any -> List.of(struckOff(WORK)))
            .segments());
    return new Schedule(segments);
  }

  /** An uninstall that an install will follow. It notes each instance that is to come back. */
  public Schedule owingInstall(Schedule uninstall, Predicate<NodeInstance> returns) {
    Set<String> noted = new HashSet<>();
    return rewritten(
        uninstall,
        (instance, steps) -> {
          List<Step> kept = withoutNeedlessUnlinks(instance, steps);
          return returns.test(instance) && noted.add(instance.id()) ? withInstallOwed(kept) : kept;
        });
  }

  /** Not before its state has changed: a cancel may yet leave it as it is. */
  private static List<Step> withInstallOwed(List<Step> steps) {
    int beforeFirstState =
        (int) steps.stream().takeWhile(step -> !(step instanceof Step.SetState)).count();
    List<Step> longer = new ArrayList<>(steps);
    if (beforeFirstState < steps.size()) {
      longer.add(beforeFirstState + 1, owed(Work.INSTALL));
    }
    return longer;
  }

  /** An update's uninstall that also notes each link it unlinks and each instance it begins on. */
  public Schedule growingWith(Schedule schedule) {
    return rewritten(
        schedule,
        (instance, steps) -> {
          List<Step> needed = withoutNeedlessUnlinks(instance, steps);
          return withInstallOwed(
              withLinkNotes(instance, needed, UNLINK, key -> note(key, UNLINKED)));
        });
  }

  private List<Step> withoutNeedlessUnlinks(NodeInstance source, List<Step> steps) {
    Value.Dict noted = systemProperties.apply(source.id());
    Predicate<Step> needless =
        step -> keyOf(source, step, UNLINK).flatMap(noted::get).equals(Optional.of(UNLINKED));
    return noted.truthy() ? steps.stream().filter(needless.negate()).toList() : steps;
  }

  /**
   * Puts notes around both sides of a relationship operation; {@code done} makes the last for a
   * key.
   */
  private List<Step> withLinkNotes(
      NodeInstance source, List<Step> steps, String operation, Function<String, Step> done) {
    List<Step> longer = new ArrayList<>();
    Optional<String> open = Optional.empty();
    for (Step step : steps) {
      Optional<String> key = keyOf(source, step, operation);
      if (!key.equals(open)) {
        open.map(done).ifPresent(longer::add);
        key.ifPresent(next -> longer.add(note(next, UNSURE)));
        open = key;
      }
      longer.add(step);
    }
    open.map(done).ifPresent(longer::add);
    return longer;
  }

  /** The key of the link, if the step is a side of that relationship operation. */
  private Optional<String> keyOf(NodeInstance source, Step step, String operation) {
    if (!(step instanceof Step.RunOperation run) || !run.name().equals(operation)) {
      return Optional.empty();
    }
    Layout numbering = PlanRevision.of(step).map(instances.earlierLayouts()).orElse(layout);
    return run.along().map(along -> keyIn(numbering, source, along.link()));
  }

  public static Step owed(Work work) {
    return note(WORK, work.label());
  }

  /** The step that says an instance has been updated in place. */
  public static Step updated() {
    return new Step.SetSystemProperties(Value.Dict.EMPTY, List.of(WORK, TURN, INPUTS));
  }

  /** The step that says an instance is still as it was, though it is owed work. */
  public static Step waiting() {
    return note(TURN, Turn.WAITING.label());
  }

  /** The step before a batch does anything to an instance. */
  public static Step begun() {
    return note(TURN, Turn.BEGUN.label());
  }

  /** The step that says an instance is back in service. */
  public static Step ended() {
    return struckOff(TURN);
  }

  private static Step struckOff(String key) {
    return new Step.SetSystemProperties(Value.Dict.EMPTY, List.of(key));
  }

  private static Step note(String key, Value value) {
    return new Step.SetSystemProperties(Value.Dict.EMPTY.with(key, value), List.of());
  }

  private String keyOf(NodeInstance source, Link link) {
    return keyIn(layout, source, link);
  }

  private static String keyIn(Layout layout, NodeInstance source, Link link) {
    RelationshipKey key = RelationshipKey.of(layout.nodeOf(source), link.relationship());
    return LINK + key.type() + ":" + link.targetId() + ":" + key.twinsBefore();
  }

  private Schedule rewritten(
      Schedule schedule, BiFunction<NodeInstance, List<Step>, List<Step>> change) {
    List<Segment> segments = new ArrayList<>();
    for (Segment each : schedule.segments()) {
      List<Step> steps =
          each.instanceId()
              .map(id -> change.apply(layout.instance(id), each.steps()))
              .orElse(List.of());
      segments.add(new Segment(each.instanceId(), steps, each.after(), each.afterFailureOf()));
    }
    return new Schedule(segments);
  }
}
