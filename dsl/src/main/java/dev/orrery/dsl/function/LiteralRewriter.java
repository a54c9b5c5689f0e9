package dev.orrery.dsl.function;

import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import java.util.function.UnaryOperator;

/** Changes the values that stand in a plan. */
public final class LiteralRewriter {
  private LiteralRewriter() {}

  public static Expression map(Expression expression, UnaryOperator<Value> change) {
    if (expression instanceof Expression.Call call) {
      return new Expression.Call(call.function(), map(call.argument(), change));
    }
    if (expression instanceof Expression.Items list) {
      return Expression.list(list.items().stream().map(item -> map(item, change)).toList());
    }
    if (expression instanceof Expression.Dict dict) {
      return Expression.dict(PlanRewriter.each(dict.entries(), (key, entry) -> map(entry, change)));
    }
    return Expression.of(change.apply(expression.asWritten()));
  }

  /** The expression in clear, with the mask standing in for what cannot be decrypted. */
  static Expression forChecking(Expression expression) {
    return map(expression, value -> Sensitives.mask(Sensitives.reveal(value)));
  }

  /** The expression with its sensitive parts in clear. */
  static Expression revealed(Expression expression) {
    return map(expression, Sensitives::reveal);
  }
}
