package dev.orrery.api;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.orrery.dsl.api.value.Value;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The last verdicts on a node instance. Each holds until a later check, or a repair. */
public record InstanceHealth(Status status, Drift drift) {
  /** What {@code check_status} said. */
  public enum Status {
    /** It has not been checked since it was installed or healed. */
    UNKNOWN,
    HEALTHY,
    /** Its check failed, or an update or a repair that did not finish has left it down. */
    UNAVAILABLE;

    /** The name in output. */
    @JsonValue
    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** What {@code check_drift} said of the instance, and of its sides of relationships. */
  public enum Drift {
    /** It has not been checked since it was installed, or a check failed. */
    UNKNOWN,
    NONE,
    DRIFTED;

    /** The name in output. */
    @JsonValue
    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private static final List<String> LINK_DRIFT =
      List.of(
          "source_relationships_configuration_drift", "target_relationships_configuration_drift");

  /** Reads the verdicts that workflows have noted in an instance's system properties. */
  public static InstanceHealth of(InstanceState state, Value.Dict systemProperties) {
    return new InstanceHealth(
        statusOf(state, systemProperties),
        state.isLive() ? driftOf(systemProperties) : Drift.UNKNOWN);
  }

  public boolean isUnavailable() {
    return status == Status.UNAVAILABLE;
  }

  public boolean hasDrifted() {
    return drift == Drift.DRIFTED;
  }

  private static Status statusOf(InstanceState state, Value.Dict noted) {
    if (state != InstanceState.STARTED
        && field(noted, "pending_update").equals(Value.of("install"))) {
      return Status.UNAVAILABLE;
    }
    Value last = field(noted, "status");
    if (!state.isLive() || !last.truthy() || field(last, "healed").truthy()) {
      return Status.UNKNOWN;
    }
    if (!field(last, "ok").truthy()) {
      return Status.UNAVAILABLE;
    }
    return state == InstanceState.STARTED ? Status.HEALTHY : Status.UNKNOWN;
  }

  private static Drift driftOf(Value.Dict noted) {
    Stream<Value> ofLinks =
        LINK_DRIFT.stream()
            .map(key -> field(noted, key))
            .flatMap(
                all ->
                    all instanceof Value.Dict byEnd
                        ? byEnd.entries().values().stream()
                        : Stream.empty());
    List<Value> results =
        Stream.concat(Stream.of(field(noted, "configuration_drift")), ofLinks)
            .filter(Value::truthy)
            .toList();
    List<Value> answered = results.stream().filter(each -> field(each, "ok").truthy()).toList();
    if (answered.stream().anyMatch(each -> field(each, "result").truthy())) {
      return Drift.DRIFTED;
    }
    return results.isEmpty() || answered.size() < results.size() ? Drift.UNKNOWN : Drift.NONE;
  }

  private static Value field(Value of, String key) {
    return of instanceof Value.Dict dict ? dict.get(key).orElse(Value.none()) : Value.none();
  }
}
