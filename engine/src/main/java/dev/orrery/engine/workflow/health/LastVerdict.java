package dev.orrery.engine.workflow.health;

import dev.orrery.api.OperationRef;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.engine.workflow.lifecycle.InstallSteps;
import dev.orrery.engine.workflow.lifecycle.StepCollector;
import dev.orrery.engine.workflow.lifecycle.StoredVerdicts;
import java.util.Optional;
import java.util.Set;

/**
 * What a check last said, as the system properties have it.
 *
 * @param check the operation that gave it
 */
public record LastVerdict(CheckResult check) {
  private static final String DRIFT = "check_drift";
  private static final String UPDATE = "update";

  /**
   * None if the operation is no check, or if no stored result speaks for the instance any more.
   *
   * @param noted the system properties of the instance that runs the operation
   */
  public static Optional<LastVerdict> of(OperationRef operation, Value.Dict noted) {
    return placeOf(operation)
        .flatMap(place -> place.find(noted))
        .filter(stored -> !stored.equals(StoredVerdicts.HEALED))
        .flatMap(stored -> CheckResult.stored(operation, stored))
        .map(LastVerdict::new);
  }

  private static Optional<ValuePath> placeOf(OperationRef operation) {
    return switch (operation.name()) {
      case InstallSteps.CHECK_STATUS -> Optional.of(ValuePath.of(StoredVerdicts.STATUS));
      case StepCollector.LIFECYCLE + DRIFT -> Optional.of(ValuePath.of(StoredVerdicts.DRIFT));
      case StepCollector.RELATIONSHIP + DRIFT ->
          operation
              .relationship()
              .map(across -> StoredVerdicts.driftOf(across.side()))
              .map(key -> ValuePath.of(key, operation.otherEndId().orElseThrow()));
      default -> Optional.empty();
    };
  }

  /** Whether it would be the same if nothing were known. */
  public boolean isPlainSuccess() {
    return check.ok() && check.result().equals(Value.none());
  }

  /** Whether a success of that operation puts right what the check has found. */
  public boolean isMendedBy(OperationRef other) {
    OperationRef own = check.operation();
    if (!other.instanceId().equals(own.instanceId())) {
      return false;
    }
    String name = other.shortName();
    if (own.relationship().isPresent()) {
      return name.equals(UPDATE)
          ? other.relationship().equals(own.relationship())
          : name.equals("establish") && targetOf(other).equals(targetOf(own));
    }
    Set<String> repairs =
        own.name().equals(InstallSteps.CHECK_STATUS)
            ? Set.of("create", "start", "heal")
            : Set.of("create", "configure");
    return other.relationship().isEmpty() && (repairs.contains(name) || name.startsWith(UPDATE));
  }

  private static Optional<String> targetOf(OperationRef operation) {
    return operation.relationship().map(OperationRef.Across::targetId);
  }
}
