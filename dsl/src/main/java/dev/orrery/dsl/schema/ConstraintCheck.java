package dev.orrery.dsl.schema;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.plan.Constraint;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Holds a value to its parameter's item type and constraints. */
public final class ConstraintCheck {
  public static final String UNSUPPORTED = "unsupported-constraint";

  private ConstraintCheck() {}

  /** What is wrong with the value, with no positions yet. */
  public static List<Diagnostic> check(String owner, Parameter declared, Expression value) {
    List<Diagnostic> problems = new ArrayList<>();
    if (declared.itemType().isEmpty() || value instanceof Expression.Call) {
      checkOne(owner, declared, value, problems);
      return problems;
    }
    String type = declared.itemType().get();
    List<Expression> items = value.asList().orElse(List.of());
    for (int i = 0; i < items.size(); i++) {
      String subject = "item " + (i + 1) + " of " + owner;
      if (PrimitiveTypes.fits(type, items.get(i))) {
        checkOne(subject, declared, items.get(i), problems);
      } else {
        String message = subject + " " + PrimitiveTypes.mismatch(type, items.get(i));
        problems.add(Diagnostic.error(ValueCompleter.WRONG_TYPE, message).withCode(105));
      }
    }
    return problems;
  }

  private static void checkOne(
      String subject, Parameter declared, Expression value, List<Diagnostic> problems) {
    if (value instanceof Expression.Call && !declared.constraints().isEmpty()) {
      problems.add(
          Diagnostic.error(
                  "constrained-call", subject + " has constraints, so it cannot be a function call")
              .withCode(213));
      return;
    }
    for (Constraint constraint : declared.constraints()) {
      Value argument = constraint.argument();
      Optional<ConstraintOperator> usable =
          ConstraintOperator.named(constraint.operator())
              .filter(operator -> !operator.needsManager())
              .filter(
                  operator ->
                      operator.expectedInsteadOf(argument).isEmpty()
                          || Expression.parse(argument) instanceof Expression.Literal);
      if (usable.isEmpty()) {
        String message =
            "the constraint '%s' of %s is not supported".formatted(constraint.operator(), subject);
        problems.add(
            Diagnostic.error(UNSUPPORTED, message)
                .withHint(
                    "a constraint can hold no function call, and cannot search a manager's resources"));
      } else {
        demandOf(constraint, declared.itemType().or(declared::type).orElse(""), value.asWritten())
            .map(demand -> Diagnostic.error("broken-constraint", subject + " " + demand))
            .ifPresent(
                broken ->
                    problems.add(constraint.errorMessage().map(broken::withHint).orElse(broken)));
      }
    }
  }

  /** What the constraint asks, as in "must be at least 3", if a value of this type fails it. */
  public static Optional<String> demandOf(Constraint constraint, String type, Value value) {
    ConstraintOperator operator = ConstraintOperator.named(constraint.operator()).orElseThrow();
    Value argument = constraint.argument();
    List<Value> parts =
        type.equals("range")
                && operator == ConstraintOperator.IN_RANGE
                && value instanceof Value.Items ends
            ? ends.values()
            : List.of(value);
    UnaryOperator<Value> compared =
        each -> operator.measures() ? MeasuredTypes.of(type, each) : each;
    boolean holds =
        parts.stream()
            .allMatch(part -> operator.admits(compared.apply(part), compared.apply(argument)));
    return holds ? Optional.empty() : Optional.of(operator.demand(argument));
  }
}
