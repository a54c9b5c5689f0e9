package dev.orrery.plugins.tosca;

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
          progress == StepProgress.Other.FAILED
              ? new StepProgress.Planned(List.of())
              : progress.isSettled() ? progress : StepProgress.Other.LATER;
      for (String follower : ifSucceeded) {
        onSuccess
            .computeIfAbsent(follower, any -> new ArrayList<>())
            .add(ifFailed.contains(follower) ? either : progress);
      }
      ifFailed.stream()
          .filter(each -> !ifSucceeded.contains(each))
          .forEach(each -> onFailure.computeIfAbsent(each, any -> new ArrayList<>()).add(progress));
    }
    if (all.contains(StepProgress.Other.LATER)
        || (all.contains(StepProgress.Other.FAILED)
            && !all.stream().allMatch(StepProgress::isSettled))) {
      return StepProgress.Other.LATER;
    }
    return all.contains(StepProgress.Other.FAILED) ? StepProgress.Other.FAILED : joined(all, after);
  }

  /**
   * A step waits for all that name it. Of those that name it for a failure, one must have failed.
   */
  private static StepProgress start(
      List<StepProgress> mustSucceed, List<StepProgress> oneMustFail, List<Integer> after) {
    if (mustSucceed.contains(StepProgress.Other.FAILED)
        || mustSucceed.contains(StepProgress.Other.NEVER)) {
      return StepProgress.Other.NEVER;
    } else if (mustSucceed.contains(StepProgress.Other.LATER)
        || !oneMustFail.stream().allMatch(StepProgress::isSettled)) {
      return StepProgress.Other.LATER;
    }
    return oneMustFail.isEmpty() || oneMustFail.contains(StepProgress.Other.FAILED)
        ? joined(mustSucceed, after)
        : StepProgress.Other.NEVER;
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
      return StepProgress.Other.LATER;
    }
    List<NodeInstance> instances =
        isFiltered ? filtered(id, targets) : instancesOf(targets, context).toList();
    List<Activity> activities = isFiltered && instances.isEmpty() ? List.of() : step.activities();
    StepProgress progress = start;
    for (int index = 0;
        index < activities.size() && progress instanceof StepProgress.Planned ready;
        index++) {
      progress =
          activity(
              id + "/" + index,
              activities.get(index),
              instances,
              new ActivityScheduler(context, schedule, parameters),
              ready);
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
    List<NodeInstance> instances =
        decided
            .map(ids -> ids.stream().map(context.layout()::instance))
            .orElseGet(
                () ->
                    instancesOf(targets, context)
                        .filter(each -> new ConditionEvaluator(context, each).passes(targets)))
            .toList();
    if (decided.isEmpty()) {
      chosen.put(id, new Value.Items(instances.stream().map(each -> Value.of(each.id())).toList()));
    }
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
      Map<String, Value> defaults = new HashMap<>();
      other
          .parameters()
          .forEach(
              (name, each) ->
                  each.defaultValue().ifPresent(value -> defaults.put(name, value.asWritten())));
      Value.Dict given =
          new Value.Dict(defaults).withAll((Value.Dict) work.filledIn(inline.inputs()));
      return workflow(id + "/", ToscaWorkflow.of(other), given, start.segments());
    }
    Optional<PhaseResult> ran = recalled(SEGMENTS, id);
    if (ran.isPresent()) {
      boolean failed =
          memoOf(ran.get(), SEGMENTS).texts(id).stream()
              .anyMatch(
                  index -> ran.get().segments().get(Integer.parseInt(index)).failure().isPresent());
      return failed ? StepProgress.Other.FAILED : start;
    } else if (activity instanceof Delegate && !start.isSettled()) {
      return StepProgress.Other.LATER;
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
