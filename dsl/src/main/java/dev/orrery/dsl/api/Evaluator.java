package dev.orrery.dsl.api;

import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.value.Value;
import java.util.LinkedHashMap;
import java.util.Map;

/** Gives expressions their values at run time. It is cheap to make, and remembers nothing. */
public final class Evaluator {
  /** Makes one that reads these facts. */
  public Evaluator(Layout layout, RuntimeFacts facts) {}

  /** The expression's value. */
  public Value evaluate(Expression expression, Scope scope) {
    if (expression instanceof Expression.Literal literal) {
      return literal.value();
    }
    throw new EvaluationException("calls cannot be evaluated yet");
  }

  /** The value of each expression. */
  public Value.Dict evaluate(Map<String, Expression> expressions, Scope scope) {
    Map<String, Value> values = new LinkedHashMap<>();
    expressions.forEach((name, expression) -> values.put(name, evaluate(expression, scope)));
    return new Value.Dict(values);
  }
}
