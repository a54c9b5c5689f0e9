package dev.orrery.api.audit;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import java.util.Locale;
import java.util.Optional;

/**
 * One thing that differs between two moments. What did not exist at one of them has no value there.
 *
 * @param path the place among the properties, inputs, outputs or capabilities; empty for a state
 */
public record Difference(
    Kind kind,
    Optional<String> instanceId,
    ValuePath path,
    Optional<Value> before,
    Optional<Value> after) {

  /** What differs. */
  public enum Kind {
    /** The state of the instance, or with no instance that of the deployment. */
    STATE,
    RUNTIME_PROPERTY,
    INPUT,
    OUTPUT,
    CAPABILITY;

    /** The name in output. */
    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
