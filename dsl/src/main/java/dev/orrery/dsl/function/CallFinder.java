package dev.orrery.dsl.function;

import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Plan;
import java.util.function.Consumer;

/** Finds the calls in a plan. */
public final class CallFinder {
  private CallFinder() {}

  /** Passes on every call, those inside other calls' arguments too. */
  public static void in(Plan plan, Consumer<Expression.Call> reader) {
    var unused = PlanRewriter.rewrite(plan, (expression, site) -> in(expression, reader));
  }

  /** The same, for one expression, which it returns. */
  public static Expression in(Expression expression, Consumer<Expression.Call> reader) {
    var unused =
        PlanRewriter.replaceCalls(
            expression,
            call -> {
              reader.accept(call);
              return in(call.argument(), reader);
            });
    return expression;
  }
}
