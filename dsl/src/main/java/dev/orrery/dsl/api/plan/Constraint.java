package dev.orrery.dsl.api.plan;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.schema.ConstraintCheck;
import java.util.Optional;

/**
 * A condition on a parameter's value, such as {@code in_range: [1, 5]}.
 *
 * @param errorMessage the author's own words for a value that fails
 */
public record Constraint(String operator, Value argument, Optional<String> errorMessage) {
  /** The same, with another argument. */
  public Constraint withArgument(Value other) {
    return new Constraint(operator, other, errorMessage);
  }

  /** Whether a value meets it. The type says how to compare, as for {@code scalar-unit.size}. */
  public boolean admits(Value value, String type) {
    return ConstraintCheck.demandOf(this, type, value).isEmpty();
  }
}
