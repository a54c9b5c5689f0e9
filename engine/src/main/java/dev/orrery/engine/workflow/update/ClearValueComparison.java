package dev.orrery.engine.workflow.update;

import dev.orrery.dsl.api.EvaluationException;
import dev.orrery.dsl.api.Evaluator;
import dev.orrery.dsl.api.OutsideReads;
import dev.orrery.dsl.api.RuntimeFacts;
import dev.orrery.dsl.api.Scope;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import java.util.List;

/**
 * Compares values by what operations get, whether they stand in clear, encrypted or in a secret.
 */
final class ClearValueComparison {
  private final RuntimeFacts facts;
  private final Evaluator secretsOnly;

  ClearValueComparison(Layout layout, RuntimeFacts facts) {
    this.facts = facts;
    RuntimeFacts unknown =
        (instanceId, path) -> {
          throw new EvaluationException("runtime properties are not compared");
        };
    this.secretsOnly = new Evaluator(layout, new SecretsOnly(facts, unknown));
  }

  boolean areSame(Value one, Value other) {
    return one.equals(other) || inClear(one).equals(inClear(other));
  }

  private Value inClear(Value written) {
    // A secret is always text, and so is a string input that was once stored as the number it
    // spells.
    return Sensitives.mapLeaves(
        Sensitives.reveal(facts.decrypt(withSecrets(Expression.parse(written)))),
        leaf ->
            leaf instanceof Value.Int || leaf instanceof Value.Real
                ? Value.of(leaf.display())
                : leaf);
  }

  private Value withSecrets(Expression expression) {
    if (OutsideReads.secretsIn(List.of(expression)).isEmpty()) {
      return expression.asWritten();
    }
    if (expression instanceof Expression.Items list) {
      return new Value.Items(list.items().stream().map(this::withSecrets).toList());
    }
    if (expression instanceof Expression.Dict map) {
      return PlanValues.each(map.entries(), this::withSecrets);
    }
    Expression.Call call = (Expression.Call) expression;
    try {
      return secretsOnly.evaluate(call, Scope.deployment());
    } catch (EvaluationException needsMore) {
      return Value.Dict.EMPTY.with(call.function().written(), withSecrets(call.argument()));
    }
  }
}
