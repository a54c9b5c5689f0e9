package dev.orrery.engine.workflow.health;

import dev.orrery.api.OperationRef;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.workflow.lifecycle.InstanceOrder;
import dev.orrery.engine.workflow.lifecycle.StepCollector;
import dev.orrery.engine.workflow.lifecycle.StoredVerdicts;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The checks for drift, and their last results in the system properties. */
public final class DriftCheck {
  private static final String CHECK = "check_drift";
  private static final String OWN = StoredVerdicts.DRIFT;

  private DriftCheck() {}

  /** Whether a check found drift: it succeeded, and returned something. */
  static boolean isFoundBy(CheckResult result) {
    return result.ok() && result.result().truthy();
  }

  /**
   * Each instance's own check, and after it those of its links, which nothing waits for.
   *
   * @param ofOwnCheck what follows the failure of an instance's own check
   */
  public static Schedule checking(
      Layout layout,
      List<NodeInstance> chosen,
      boolean inOrder,
      Function<NodeInstance, Step.OnFailure> ofOwnCheck) {
    Schedule.Builder schedule = Schedule.builder();
    Map<String, Integer> ends =
        InstanceOrder.add(
            schedule,
            chosen,
            each ->
                new StepCollector(layout.nodeOf(each), ofOwnCheck.apply(each))
                    .run(StepCollector.LIFECYCLE + CHECK)
                    .steps());
    if (inOrder) {
      InstanceOrder.putTargetsFirst(schedule, layout, ends);
    }
    for (NodeInstance each : chosen) {
      for (Step side : new StepCollector(layout.nodeOf(each)).relate(CHECK, each.links()).steps()) {
        int segment = schedule.add(each.id(), List.of(side));
        Optional.ofNullable(ends.get(each.id())).ifPresent(own -> schedule.order(own, segment));
      }
    }
    return schedule.build();
  }

  /**
   * The schedule that stores each new result with the instance that gave it, and tells of drift.
   */
  public static Schedule storing(WorkflowContext context, List<CheckResult> results) {
    return storing(context, results, clean -> List.of());
  }

  /** The same, with more steps for each instance of which no result says that anything is wrong. */
  static Schedule storing(
      WorkflowContext context, List<CheckResult> results, Function<String, List<Step>> ofClean) {
    Schedule.Builder schedule = Schedule.builder();
    results.stream()
        .collect(
            Collectors.groupingBy(
                result -> result.operation().runnerId(), LinkedHashMap::new, Collectors.toList()))
        .forEach(
            (id, given) -> {
              List<Step> steps = steps(context, id, given);
              if (given.stream().allMatch(result -> result.ok() && !isFoundBy(result))) {
                steps.addAll(ofClean.apply(id));
              }
              if (!steps.isEmpty()) {
                schedule.add(id, steps);
              }
            });
    return schedule.build();
  }

  private static List<Step> steps(WorkflowContext context, String id, List<CheckResult> results) {
    // Two relationships to one instance share an entry, so the worst news is put there last.
    List<CheckResult> worstLast = new ArrayList<>(results);
    worstLast.sort(
        Comparator.comparing(DriftCheck::isFoundBy).thenComparing(result -> !result.ok()));
    Map<String, Value> values = new LinkedHashMap<>();
    for (CheckResult result : worstLast) {
      OperationRef check = result.operation();
      if (check.relationship().isEmpty()) {
        values.put(OWN, result.toValue());
      } else {
        String key = StoredVerdicts.driftOf(check.relationship().get().side());
        Value.Dict others =
            values.get(key) instanceof Value.Dict some ? some : stored(context, id, key);
        values.put(key, others.with(check.otherEndId().orElseThrow(), result.toValue()));
      }
    }
    List<Step> steps = new ArrayList<>(CheckResult.noting(context, id, new Value.Dict(values)));
    results.stream()
        .filter(DriftCheck::isFoundBy)
        .forEach(result -> steps.add(new Step.Announce(result.operation() + " found drift")));
    return steps;
  }

  /** The stored results about links, less those about instances that are gone. */
  private static Value.Dict stored(WorkflowContext context, String id, String key) {
    Map<String, Value> byOtherEnd = new LinkedHashMap<>();
    if (context.systemPropertiesOf(id).get(key).orElse(Value.none()) instanceof Value.Dict old) {
      byOtherEnd.putAll(old.entries());
    }
    byOtherEnd.keySet().removeIf(other -> context.layout().find(other).isEmpty());
    return new Value.Dict(byOtherEnd);
  }
}
