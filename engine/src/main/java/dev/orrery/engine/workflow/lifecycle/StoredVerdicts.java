package dev.orrery.engine.workflow.lifecycle;

import dev.orrery.api.InstanceState;
import dev.orrery.api.Side;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.spi.workflow.Step;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Where the last results of checks stand in the system properties, and how repairs outdate them.
 */
public final class StoredVerdicts {
  public static final String STATUS = "status";
  public static final String DRIFT = "configuration_drift";

  /** A repair counts as passing until the next check. */
  public static final Value HEALED =
      Value.Dict.EMPTY.with("ok", Value.of(true)).with("healed", Value.of(true));

  private StoredVerdicts() {}

  /** Whether the stored status is good, if there is one. */
  public static Optional<Boolean> isOk(Value.Dict noted) {
    return ValuePath.of(STATUS, "ok").find(noted).map(Value::truthy);
  }

  /** The key of what an instance found on its side of relationships, by the other end. */
  public static String driftOf(Side side) {
    return side.label() + "_relationships_" + DRIFT;
  }

  /** The step, if one is needed, after which no earlier check speaks for an instance made anew. */
  static List<Step> installed(Value.Dict noted) {
    return outdating(noted, DRIFT, driftOf(Side.SOURCE), driftOf(Side.TARGET));
  }

  /** The same for one that was updated in place, which leaves its relationships as they were. */
  public static List<Step> updated(Value.Dict noted) {
    return outdating(noted, DRIFT);
  }

  /**
   * The step, if one is needed, after which an instance that was stopped no longer counts as
   * healthy.
   */
  public static List<Step> stopped(Value.Dict noted) {
    return isOk(noted).orElse(false)
        ? List.of(new Step.SetSystemProperties(Value.Dict.EMPTY, List.of(STATUS)))
        : List.of();
  }

  /**
   * The step, if one is needed, that must follow the rest of an install or of an update in place,
   * since checks have run after those steps were planned.
   */
  public static List<Step> afterResumed(List<Step> rest, Value.Dict noted) {
    Value.Dict left = noted;
    for (Step step : rest) {
      if (step instanceof Step.SetSystemProperties planned) {
        for (String key : planned.values().entries().keySet()) {
          left = left.without(key);
        }
        for (String key : planned.removed()) {
          left = left.without(key);
        }
      }
    }
    if (rest.contains(Step.set(InstanceState.STARTED))) {
      return installed(left);
    }
    boolean changes =
        rest.stream()
            .anyMatch(
                step ->
                    step instanceof Step.RunOperation run
                        && !run.name().equals(InstallSteps.CHECK_STATUS));
    return changes && rest.contains(PendingInstanceWork.updated()) ? updated(left) : List.of();
  }

  /** The step that notes a verdict on the status. */
  static Step status(boolean ok, Value result) {
    Value verdict =
        Value.Dict.EMPTY
            .with("ok", Value.of(ok))
            .with("task", Value.of(InstallSteps.CHECK_STATUS))
            .with("result", result);
    return new Step.SetSystemProperties(Value.Dict.EMPTY.with(STATUS, verdict), List.of());
  }

  private static List<Step> outdating(Value.Dict noted, String... keys) {
    if (!noted.truthy()) {
      return List.of();
    }
    List<String> removed = new ArrayList<>(List.of(keys));
    Value.Dict values = Value.Dict.EMPTY;
    if (!isOk(noted).orElse(true)) {
      values = values.with(STATUS, HEALED);
    } else if (!noted.get(STATUS).equals(Optional.of(HEALED))) {
      removed.add(STATUS);
    }
    removed.removeIf(key -> noted.get(key).isEmpty());
    return values.truthy() || !removed.isEmpty()
        ? List.of(new Step.SetSystemProperties(values, removed))
        : List.of();
  }

  /** The other ends of the relationships in which an instance has found drift. */
  static Set<String> driftedEnds(Value.Dict noted) {
    Set<String> ends = new LinkedHashSet<>();
    for (Side side : Side.values()) {
      linkResults(noted, side)
          .forEach(
              (end, result) -> {
                if (ValuePath.of("result").find(result).filter(Value::truthy).isPresent()) {
                  ends.add(end);
                }
              });
    }
    return ends;
  }

  /** The step that forgets what an instance found in its relationships with these. */
  static Step unlinkedFrom(Value.Dict noted, Set<String> ends) {
    Value.Dict values = Value.Dict.EMPTY;
    for (Side side : Side.values()) {
      Map<String, Value> kept = new LinkedHashMap<>(linkResults(noted, side));
      if (kept.keySet().removeAll(ends)) {
        values = values.with(driftOf(side), new Value.Dict(kept));
      }
    }
    return new Step.SetSystemProperties(values, List.of());
  }

  private static Map<String, Value> linkResults(Value.Dict noted, Side side) {
    return noted.get(driftOf(side)).orElse(Value.none()) instanceof Value.Dict byEnd
        ? byEnd.entries()
        : Map.of();
  }
}
