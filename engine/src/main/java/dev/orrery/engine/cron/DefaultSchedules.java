package dev.orrery.engine.cron;

import dev.orrery.api.Refusal;
import dev.orrery.api.schedule.Routine;
import dev.orrery.api.schedule.Timing;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.value.Value;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads a blueprint's {@code default_schedules}, whose shape the compiler has checked. */
public final class DefaultSchedules {
  private DefaultSchedules() {}

  /** Each as it is written, by name. */
  public static Map<String, Value> in(Plan plan) {
    Expression all = plan.settings().deployment().get("default_schedules");
    return dict(Optional.ofNullable(all).map(Expression::asWritten)).entries();
  }

  /** The routine of a deployment that is given this schedule now. */
  public static Routine routineOf(Value written, Instant now) {
    Value.Dict schedule = dict(Optional.of(written));
    Value.Dict arguments = dict(schedule.get("execution_arguments"));
    if (isOn(arguments, "is_dry_run")) {
      throw Refusal.unsupported("a schedule cannot be a dry run");
    }
    // The compiler has turned its absolute times to UTC.
    Timing timing =
        new Timing(
            Timing.timeOf(text(schedule, "since").orElseThrow(), now),
            text(schedule, "until").map(time -> Timing.timeOf(time, now)),
            text(schedule, "recurrence"),
            number(schedule, "count"),
            schedule.get("weekdays").orElse(Value.none()) instanceof Value.Items days
                ? days.values().stream().map(Value::display).toList()
                : List.of(),
            Optional.empty());
    return new Routine(
        text(schedule, "workflow").orElseThrow(),
        dict(schedule.get("workflow_parameters")),
        isOn(arguments, "allow_custom_parameters"),
        isOn(arguments, "force"),
        timing.in(Timing.zoneOf(text(schedule, "timezone").orElse("UTC"))),
        Duration.ofMinutes(number(schedule, "slip").orElse(0)),
        isOn(schedule, "stop_after_fail"),
        !schedule.get("default_enabled").equals(Optional.of(Value.of(false))));
  }

  private static Value.Dict dict(Optional<Value> value) {
    return value.orElse(Value.none()) instanceof Value.Dict map ? map : Value.Dict.EMPTY;
  }

  private static boolean isOn(Value.Dict map, String key) {
    return map.get(key).filter(Value::truthy).isPresent();
  }

  private static Optional<String> text(Value.Dict map, String key) {
    return map.get(key).filter(Value::truthy).map(Value::display);
  }

  private static Optional<Integer> number(Value.Dict map, String key) {
    return map.get(key).orElse(Value.none()) instanceof Value.Int number
        ? Optional.of(number.value().min(BigInteger.valueOf(Integer.MAX_VALUE)).intValue())
        : Optional.empty();
  }
}
