package dev.orrery.plugins.tosca;

import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.WorkflowDefinition;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.Settings;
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
final class Round {
  private static final String CHOSEN = "chosen";
  private static final String SEGMENTS = "segments";

  private final WorkflowContext context;
  private final Schedule.Builder schedule = Schedule.builder();

  /** By step, the instances that passed its filter; and by activity, its segments. */
  private final Map<String, Value> chosen = new LinkedHashMap<>();

  private final Map<String, Value> segments = new LinkedHashMap<>();

  Round(WorkflowContext context) {
    this.context = context;
  }

  /** The phase, unless nothing is left to run. */
  Optional<Next.Phase> plan(Settings body) {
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
  private Progress workflow(
      String prefix, Settings body, Value.Dict parameters, List<Integer> after) {
    Map<String, List<Progress>> onSuccess = new HashMap<>();
    Map<String, List<Progress>> onFailure = new HashMap<>();
    List<Progress> all = new ArrayList<>();
    for (Settings step : body.maps("steps")) {
      String name = step.required("name");
      Progress start =
          start(
              onSuccess.getOrDefault(name, List.of()),
              onFailure.getOrDefault(name, List.of()),
              after);
      Progress progress =
          start instanceof Progress.Planned ready
              ? step(prefix + name, step, parameters, ready)
              : start;
      all.add(progress);
      // A follower that a step names both ways runs however that step ends.
      List<String> always =
          step.texts("on_success").stream().filter(step.texts("on_failure")::contains).toList();
      for (String follower : step.texts("on_success")) {
        Progress either =
            progress == Progress.Other.FAILED
                ? new Progress.Planned(List.of())
                : progress.isSettled() ? progress : Progress.Other.LATER;
        onSuccess
            .computeIfAbsent(follower, any -> new ArrayList<>())
            .add(always.contains(follower) ? either : progress);
      }
      step.texts("on_failure").stream()
          .filter(each -> !always.contains(each))
          .forEach(
              follower ->
                  onFailure.computeIfAbsent(follower, any -> new ArrayList<>()).add(progress));
    }
    if (all.contains(Progress.Other.LATER)
        || (all.contains(Progress.Other.FAILED) && !all.stream().allMatch(Progress::isSettled))) {
      return Progress.Other.LATER;
    }
    return all.contains(Progress.Other.FAILED) ? Progress.Other.FAILED : joined(all, after);
  }

  /**
   * A step waits for all that name it. Of those that name it for a failure, one must have failed.
   */
  private static Progress start(
      List<Progress> mustSucceed, List<Progress> oneMustFail, List<Integer> after) {
    if (mustSucceed.contains(Progress.Other.FAILED) || mustSucceed.contains(Progress.Other.NEVER)) {
      return Progress.Other.NEVER;
    } else if (mustSucceed.contains(Progress.Other.LATER)
        || !oneMustFail.stream().allMatch(Progress::isSettled)) {
      return Progress.Other.LATER;
    }
    return oneMustFail.isEmpty() || oneMustFail.contains(Progress.Other.FAILED)
        ? joined(mustSucceed, after)
        : Progress.Other.NEVER;
  }

  private static Progress joined(List<Progress> parts, List<Integer> besides) {
    Stream<Integer> own =
        parts.stream()
            .filter(Progress.Planned.class::isInstance)
            .flatMap(each -> ((Progress.Planned) each).segments().stream());
    return new Progress.Planned(Stream.concat(besides.stream(), own).distinct().toList());
  }

  private Progress step(String id, Settings step, Value.Dict parameters, Progress.Planned start) {
    Settings targets = step.map("targets");
    boolean isFiltered = targets.values().entries().values().stream().anyMatch(Value::truthy);
    if (isFiltered && !start.isSettled()) {
      return Progress.Other.LATER;
    }
    List<NodeInstance> instances =
        isFiltered ? filtered(id, targets) : instancesOf(targets, context).toList();
    List<Settings> activities =
        isFiltered && instances.isEmpty() ? List.of() : step.maps("activities");
    Progress progress = start;
    for (int index = 0;
        index < activities.size() && progress instanceof Progress.Planned ready;
        index++) {
      progress =
          activity(
              id + "/" + index,
              activities.get(index),
              instances,
              new Work(context, schedule, parameters),
              ready);
    }
    return progress;
  }

  static Stream<NodeInstance> instancesOf(Settings targets, WorkflowContext context) {
    return targets.values().entries().keySet().stream()
        .flatMap(node -> context.layout().instancesOf(node).stream());
  }

  /** A filter is decided once, since the step itself may change what it reads. */
  private List<NodeInstance> filtered(String id, Settings targets) {
    Optional<List<String>> decided =
        recalled(CHOSEN, id).map(phase -> memoOf(phase, CHOSEN).texts(id));
    List<NodeInstance> instances =
        decided
            .map(ids -> ids.stream().map(context.layout()::instance))
            .orElseGet(
                () ->
                    instancesOf(targets, context)
                        .filter(
                            each -> new Condition(context, each).holds(targets.map(each.nodeId()))))
            .toList();
    if (decided.isEmpty()) {
      chosen.put(id, new Value.Items(instances.stream().map(each -> Value.of(each.id())).toList()));
    }
    return instances;
  }

  private Progress activity(
      String id,
      Settings activity,
      List<NodeInstance> instances,
      Work work,
      Progress.Planned start) {
    Optional<String> inlined = activity.text("inline");
    if (inlined.isPresent()) {
      WorkflowDefinition other =
          Objects.requireNonNull(context.layout().plan().workflows().get(inlined.get()));
      Map<String, Value> defaults = new HashMap<>();
      other
          .parameters()
          .forEach(
              (name, each) ->
                  each.defaultValue().ifPresent(value -> defaults.put(name, value.asWritten())));
      Value.Dict given =
          new Value.Dict(defaults)
              .withAll((Value.Dict) work.filledIn(activity.map("inputs").values()));
      return workflow(id + "/", new Settings("", other.body()), given, start.segments());
    }
    Optional<PhaseResult> ran = recalled(SEGMENTS, id);
    if (ran.isPresent()) {
      boolean failed =
          memoOf(ran.get(), SEGMENTS).texts(id).stream()
              .anyMatch(
                  index -> ran.get().segments().get(Integer.parseInt(index)).failure().isPresent());
      return failed ? Progress.Other.FAILED : start;
    } else if (activity.isOn("delegate") && !start.isSettled()) {
      return Progress.Other.LATER;
    }
    List<Integer> added = work.add(activity, instances, start.segments());
    segments.put(id, new Value.Items(added.stream().map(index -> Value.of((long) index)).toList()));
    return added.isEmpty() ? start : new Progress.Planned(added);
  }

  private Optional<PhaseResult> recalled(String section, String id) {
    return context.earlier().stream()
        .filter(phase -> memoOf(phase, section).values().get(id).isPresent())
        .findFirst();
  }

  private static Settings memoOf(PhaseResult phase, String section) {
    return new Settings("", phase.memo() instanceof Value.Dict memo ? memo : Value.Dict.EMPTY)
        .map(section);
  }
}
