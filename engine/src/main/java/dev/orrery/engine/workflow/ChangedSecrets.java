package dev.orrery.engine.workflow;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.spi.workflow.Step;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The secrets whose values have changed since instances of a deployment were made with them.
 *
 * @param change counts the changes that have marked instances of this deployment
 * @param byInstance their names, by instance id
 */
public record ChangedSecrets(long change, Map<String, List<String>> byInstance) {
  public static final ChangedSecrets NONE = new ChangedSecrets(0, Map.of());

  /** The system property with the last change that an instance has taken without a reinstall. */
  private static final String APPLIED = "secret_changes_applied";

  public List<String> of(String instanceId) {
    return byInstance.getOrDefault(instanceId, List.of());
  }

  /** For people: {@code the secret db_password changed}. */
  public Optional<String> describe(String instanceId) {
    List<String> names = of(instanceId);
    return names.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "the secret%s %s changed"
                .formatted(names.size() == 1 ? "" : "s", WorkflowParameters.listed(names)));
  }

  /** The step, if one is needed, which says that the instance has these values now. */
  public List<Step> applying(String instanceId) {
    return of(instanceId).isEmpty()
        ? List.of()
        : List.of(
            new Step.SetSystemProperties(
                Value.Dict.EMPTY.with(APPLIED, Value.of(change)), List.of()));
  }

  public static long lastAppliedIn(Value.Dict systemProperties) {
    return systemProperties.get(APPLIED).orElse(Value.none()) instanceof Value.Int number
        ? number.value().longValue()
        : 0;
  }
}
