package dev.orrery.engine.workflow.health;

import dev.orrery.api.OperationRef;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.workflow.lifecycle.DependencyOrder;
import dev.orrery.engine.workflow.lifecycle.Sequence;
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

/** The checks for drift, and their last verdicts in the system properties. */
public final class Drift {
  private static final String CHECK = "check_drift";
  private static final String OWN = "configuration_drift";

  private Drift() {}

  /** Whether a check found drift: it succeeded, and returned something. */
  private static boolean isFoundBy(Verdict verdict) {
    return verdict.ok() && verdict.result().truthy();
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
        DependencyOrder.add(
            schedule,
            chosen,
            each ->
                new Sequence(layout.nodeOf(each), ofOwnCheck.apply(each))
                    .run(Sequence.LIFECYCLE + CHECK)
                    .steps());
    if (inOrder) {
      DependencyOrder.putTargetsFirst(schedule, layout, ends);
    }
    for (NodeInstance each : chosen) {
      for (Step side :
          new Sequence(layout.nodeOf(each), Step.OnFailure.RETRY)
              .relate(CHECK, each.links())
              .steps()) {
        int segment = schedule.add(each.id(), List.of(side));
        Optional.ofNullable(ends.get(each.id())).ifPresent(own -> schedule.order(own, segment));
      }
    }
    return schedule.build();
  }

  /** The schedule that stores each verdict with the instance that gave it, and tells of drift. */
  public static Schedule storing(WorkflowContext context, List<Verdict> verdicts) {
    Schedule.Builder schedule = Schedule.builder();
    verdicts.stream()
        .collect(
            Collectors.groupingBy(
                verdict -> verdict.operation().runnerId(), LinkedHashMap::new, Collectors.toList()))
        .forEach((id, given) -> schedule.add(id, steps(context, id, given)));
    return schedule.build();
  }

  private static List<Step> steps(WorkflowContext context, String id, List<Verdict> verdicts) {
    // Two relationships to one instance share an entry, so the worst news is put there last.
    List<Verdict> worstLast = new ArrayList<>(verdicts);
    worstLast.sort(Comparator.comparing(Drift::isFoundBy).thenComparing(verdict -> !verdict.ok()));
    Map<String, Value> values = new LinkedHashMap<>();
    for (Verdict verdict : worstLast) {
      OperationRef check = verdict.operation();
      if (check.relationship().isEmpty()) {
        values.put(OWN, verdict.toValue());
      } else {
        String key = check.relationship().get().side().label() + "_relationships_" + OWN;
        Value.Dict others =
            values.get(key) instanceof Value.Dict some ? some : stored(context, id, key);
        values.put(key, others.with(check.otherEndId().orElseThrow(), verdict.toValue()));
      }
    }
    List<Step> steps = new ArrayList<>();
    steps.add(new Step.SetSystemProperties(new Value.Dict(values), List.of()));
    verdicts.stream()
        .filter(Drift::isFoundBy)
        .forEach(verdict -> steps.add(new Step.Announce(verdict.operation() + " found drift")));
    return steps;
  }

  /** The stored verdicts about links, less those about instances that are gone. */
  private static Value.Dict stored(WorkflowContext context, String id, String key) {
    Map<String, Value> byOtherEnd = new LinkedHashMap<>();
    if (context.systemPropertiesOf(id).get(key).orElse(Value.none()) instanceof Value.Dict old) {
      byOtherEnd.putAll(old.entries());
    }
    byOtherEnd.keySet().removeIf(other -> context.layout().find(other).isEmpty());
    return new Value.Dict(byOtherEnd);
  }
}
