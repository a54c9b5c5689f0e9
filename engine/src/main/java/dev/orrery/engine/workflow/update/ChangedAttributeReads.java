package dev.orrery.engine.workflow.update;

import dev.orrery.dsl.api.EvaluationException;
import dev.orrery.dsl.api.Evaluator;
import dev.orrery.dsl.api.RuntimeFacts;
import dev.orrery.dsl.api.Scope;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Intrinsic;
import dev.orrery.dsl.api.plan.Layout;
import java.util.Collection;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds the {@code get_attribute} calls that give something else under a new plan, because they
 * fall back on a property that has changed. Runtime properties play no part: a preview cannot know
 * what they will be.
 */
final class ChangedAttributeReads {
  private final Evaluator before;
  private final Evaluator after;
  private final ClearValueComparison values;

  ChangedAttributeReads(
      Layout before, Layout after, RuntimeFacts facts, ClearValueComparison values) {
    RuntimeFacts planOnly = new SecretsOnly(facts, (instanceId, path) -> Optional.empty());
    this.before = new Evaluator(before, planOnly);
    this.after = new Evaluator(after, planOnly);
    this.values = values;
  }

  boolean differIn(Collection<Expression> expressions, Scope scope) {
    return expressions.stream()
        .flatMap(ChangedAttributeReads::readsIn)
        .anyMatch(read -> differs(read, scope));
  }

  private boolean differs(Expression read, Scope scope) {
    try {
      return !values.areSame(before.evaluate(read, scope), after.evaluate(read, scope));
    } catch (EvaluationException unknown) {
      return false;
    }
  }

  private static Stream<Expression> readsIn(Expression expression) {
    if (expression instanceof Expression.Call call) {
      return call.function() == Intrinsic.GET_ATTRIBUTE
          ? Stream.of(call)
          : readsIn(call.argument());
    }
    if (expression instanceof Expression.Items list) {
      return list.items().stream().flatMap(ChangedAttributeReads::readsIn);
    }
    return expression instanceof Expression.Dict map
        ? map.entries().values().stream().flatMap(ChangedAttributeReads::readsIn)
        : Stream.empty();
  }
}
