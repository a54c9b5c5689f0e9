package dev.orrery.plugins.tosca;

import static dev.orrery.plugins.tosca.StepProgress.Unplanned.FAILED;
import static dev.orrery.plugins.tosca.StepProgress.Unplanned.LATER;
import static dev.orrery.plugins.tosca.StepProgress.Unplanned.NEVER;

import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.WorkflowDefinition;
import dev.orrery.dsl.api.tosca.ToscaWorkflow;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.Activity;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.Delegate;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.Inline;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.Step;
import dev.orrery.dsl.api.tosca.ToscaWorkflow.Targets;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.PhaseResult;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Plans one phase of an imperative workflow: every step that can be ordered now. A step that needs
 * a decision (a filter, a failure, the states that a delegate starts from) waits until all before
 * it have run.
 */
final class StepPhasePlanner {
  private static final String CHOSEN = "chosen";
  private static final String SEGMENTS = "segments";

  private final WorkflowContext context;
  private final Schedule.Builder schedule = Schedule.builder();

  /** By step, the instances that passed its filter; and by activity, its segments. */
  private final Map<String, Value> chosen = new LinkedHashMap<>();

  private final Map<String, Value> segments = new LinkedHashMap<>();

  StepPhasePlanner(WorkflowContext context) {
    this.context = context;
  }

  /** The phase, unless nothing is left to run. */
  Optional<Next.Phase> plan(ToscaWorkflow body) {
    workflow("", body, context.parameters(), List.of());
    Schedule planned = schedule.build();
    Value memo =
        Value.Dict.EMPTY
            .with(CHOSEN, new Value.Dict(chosen))
            .with(SEGMENTS, new Value.Dict(segments));
    return Optional.of(Next.phase("steps", planned).remembering(memo))
        .filter(any -> !planned.segments().isEmpty());
  }

  /** The front end has put each step after all that name it. */
  private StepProgress workflow(
      String prefix, ToscaWorkflow body, Value.Dict parameters, List<Integer> after) {
    Map<String, List<StepProgress>> onSuccess = new HashMap<>();
    Map<String, List<StepProgress>> onFailure = new HashMap<>();
    List<StepProgress> all = new ArrayList<>();
    for (Step step : body.steps()) {
      String name = step.name();
      StepProgress start =
          start(
              onSuccess.getOrDefault(name, List.of()),
              onFailure.getOrDefault(name, List.of()),
              after);
      StepProgress progress =
          start instanceof StepProgress.Planned ready
              ? step(prefix + name, step, parameters, ready)
              : start;
      all.add(progress);
      List<String> ifSucceeded = step.onSuccess().orElse(List.of());
      List<String> ifFailed = step.onFailure().orElse(List.of());
      // A follower that a step names both ways runs however that step ends.
      StepProgress either =
          progress == FAILED
              ? new StepProgress.Planned(List.of())
              : progress.isSettled() ? progress : LATER;
      for (String follower : ifSucceeded) {
        onSuccess
            .computeIfAbsent(follower, any -> new ArrayList<>())
            .add(ifFailed.contains(follower) ? either : progress);
      }
      ifFailed.stream()
          .filter(each -> !ifSucceeded.contains(each))
          .forEach(each -> onFailure.computeIfAbsent(each, any -> new ArrayList<>()).add(progress));
    }
    if (all.contains(LATER)
        || (all.contains(FAILED) && !all.stream().allMatch(StepProgress::isSettled))) {
      return LATER;
    }
    return all.contains(FAILED) ? FAILED : joined(all, after);
  }

  /**
   * A step waits for all that name it. Of those that name it for a failure, one must have failed.
   */
  private static StepProgress start(
      List<StepProgress> mustSucceed, List<StepProgress> oneMustFail, List<Integer> after) {
    if (mustSucceed.contains(FAILED) || mustSucceed.contains(NEVER)) {
      return NEVER;
    } else if (mustSucceed.contains(LATER)
        || !oneMustFail.stream().allMatch(StepProgress::isSettled)) {
      return LATER;
    }
    return oneMustFail.isEmpty() || oneMustFail.contains(FAILED)
        ? joined(mustSucceed, after)
        : NEVER;
  }

  private static StepProgress joined(List<StepProgress> parts, List<Integer> besides) {
    Stream<Integer> own =
        parts.stream()
            .filter(StepProgress.Planned.class::isInstance)
            .flatMap(each -> ((StepProgress.Planned) each).segments().stream());
    return new StepProgress.Planned(Stream.concat(besides.stream(), own).distinct().toList());
  }

  private StepProgress step(
      String id, Step step, Value.Dict parameters, StepProgress.Planned start) {
    Targets targets = step.targets();
    boolean isFiltered = targets.byNode().values().stream().anyMatch(Optional::isPresent);
    if (isFiltered && !start.isSettled()) {
      return LATER;
    }
    List<NodeInstance> instances =
        isFiltered ? filtered(id, targets) : instancesOf(targets, context).toList();
    List<Activity> activities = isFiltered && instances.isEmpty() ? List.of() : step.activities();
    ActivityScheduler work = new ActivityScheduler(context, schedule, parameters);
    StepProgress progress = start;
    for (int index = 0;
        index < activities.size() && progress instanceof StepProgress.Planned ready;
        index++) {
      progress = activity(id + "/" + index, activities.get(index), instances, work, ready);
    }
    return progress;
  }

  static Stream<NodeInstance> instancesOf(Targets targets, WorkflowContext context) {
    return targets.byNode().keySet().stream()
        .flatMap(node -> context.layout().instancesOf(node).stream());
  }

  /** A filter is decided once, since the step itself may change what it reads. */
  private List<NodeInstance> filtered(String id, Targets targets) {
    Optional<List<String>> decided =
        recalled(CHOSEN, id).map(phase -> memoOf(phase, CHOSEN).texts(id));
    if (decided.isPresent()) {
      return decided.get().stream().map(context.layout()::instance).toList();
    }
    List<NodeInstance> instances =
        instancesOf(targets, context)
            .filter(each -> new ConditionEvaluator(context, each).passes(targets))
            .toList();
    chosen.put(id, new Value.Items(instances.stream().map(each -> Value.of(each.id())).toList()));
    return instances;
  }

  private StepProgress activity(
      String id,
      Activity activity,
      List<NodeInstance> instances,
      ActivityScheduler work,
      StepProgress.Planned start) {
    if (activity instanceof Inline inline) {
      WorkflowDefinition other =
          Objects.requireNonNull(context.layout().plan().workflows().get(inline.workflow()));
      Map<String, Expression> defaults = new HashMap<>();
      other
          .parameters()
          .forEach((name, it) -> it.defaultValue().ifPresent(value -> defaults.put(name, value)));
      Value.Dict given =
          Expression.asWritten(defaults).withAll((Value.Dict) work.filledIn(inline.inputs()));
      return workflow(id + "/", ToscaWorkflow.of(other), given, start.segments());
    }
    Optional<PhaseResult> ran = recalled(SEGMENTS, id);
    if (ran.isPresent()) {
      boolean failed =
          memoOf(ran.get(), SEGMENTS).texts(id).stream()
              .anyMatch(
                  index -> ran.get().segments().get(Integer.parseInt(index)).failure().isPresent());
      return failed ? FAILED : start;
    } else if (activity instanceof Delegate && !start.isSettled()) {
      return LATER;
    }
    List<Integer> added = work.add(activity, instances, start.segments());
    segments.put(id, new Value.Items(added.stream().map(index -> Value.of((long) index)).toList()));
    return added.isEmpty() ? start : new StepProgress.Planned(added);
  }

  private Optional<PhaseResult> recalled(String section, String id) {
    return context.earlier().stream()
        .filter(phase -> memoOf(phase, section).values().get(id).isPresent())
        .findFirst();
  }

  private static InputMap memoOf(PhaseResult phase, String section) {
    return new InputMap("", phase.memo() instanceof Value.Dict memo ? memo : Value.Dict.EMPTY)
        .map(section);
  }
}
