package dev.orrery.dsl.api;

import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.function.ScopeEvaluator;
import java.util.LinkedHashMap;
import java.util.Map;

/** Gives expressions their values at run time. It is cheap to make, and remembers nothing. */
public final class Evaluator {
  private final Layout layout;
  private final RuntimeFacts facts;

  /** Makes one that reads these facts. */
  public Evaluator(Layout layout, RuntimeFacts facts) {
    this.layout = layout;
    this.facts = facts;
  }

  /**
   * The expression's value.
   *
   * @throws EvaluationException if a call in it has none
   */
  public Value evaluate(Expression expression, Scope scope) {
    return new ScopeEvaluator(layout, facts, scope, 0).valueOf(expression);
  }

  /**
   * The value of each expression.
   *
   * @throws EvaluationException if a call in one of them has none
   */
  public Value.Dict evaluate(Map<String, Expression> expressions, Scope scope) {
    Map<String, Value> values = new LinkedHashMap<>();
    expressions.forEach((name, expression) -> values.put(name, evaluate(expression, scope)));
    return new Value.Dict(values);
  }
}
