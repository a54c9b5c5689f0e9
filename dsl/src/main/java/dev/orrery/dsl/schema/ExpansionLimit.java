package dev.orrery.dsl.schema;

import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.report.HeapLimit;
import java.util.List;
import java.util.Map;

/**
 * Bounds what references can make of small files: each may double a value, or wrap it once more.
 */
public final class ExpansionLimit {
  private static final HeapLimit VALUES = HeapLimit.of(1_000_000, 512);
  private static final int DEEPEST = 300;

  public static final String LIMIT =
      VALUES.moreThan("values") + ", or more than " + DEEPEST + " levels";

  private int values;

  private ExpansionLimit() {}

  public static boolean isTooLarge(Expression expression) {
    return new ExpansionLimit().exceeds(expression, 0);
  }

  /** Whether a data type with these fields, written out with its defaults, is too large. */
  public static boolean isTooLarge(Map<String, Parameter> fields) {
    return new ExpansionLimit().exceeds(fields, 0);
  }

  private boolean exceeds(Expression expression, int depth) {
    if (++values > VALUES.most() || depth > DEEPEST) {
      return true;
    }
    if (expression instanceof Expression.Call call) {
      return exceeds(call.argument(), depth + 1);
    }
    for (Expression part :
        expression
            .asDict()
            .map(Map::values)
            .orElseGet(() -> expression.asList().orElse(List.of()))) {
      if (exceeds(part, depth + 1)) {
        return true;
      }
    }
    return false;
  }

  private boolean exceeds(Map<String, Parameter> fields, int depth) {
    for (Parameter field : fields.values()) {
      if (exceeds(field.defaultValue().orElse(Expression.of(Value.none())), depth)
          || exceeds(field.fields().orElse(Map.of()), depth + 2)) {
        return true;
      }
    }
    return false;
  }
}
