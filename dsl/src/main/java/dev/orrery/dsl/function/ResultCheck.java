package dev.orrery.dsl.function;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Intrinsic;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.schema.PrimitiveTypes;
import dev.orrery.dsl.schema.ValueCompleter;
import dev.orrery.dsl.schema.ValueSchema;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Holds what functions gave to its {@link ValueSchema}. The value is never changed, and null
 * passes.
 *
 * @param atRunTime whether it may come from an operation, which often gives a number as text, and
 *     fills a data type bit by bit
 */
record ResultCheck(boolean atRunTime, Consumer<Diagnostic> problems) {
  /**
   * Checks the argument of {@link Intrinsic#CHECKED} as far as it is known, and gives its value.
   * Each call that is left in that is checked when it runs.
   */
  Expression apply(Expression argument) {
    List<Expression> both = FunctionSignatures.of(argument);
    return both.get(1) instanceof Expression.Literal known
        ? check(both.get(0), new ValueSchema((Value.Dict) known.value()))
        : new Expression.Call(Intrinsic.CHECKED, argument);
  }

  private Expression check(Expression value, ValueSchema schema) {
    if (value instanceof Expression.Call) {
      return schema.isAnyText()
          ? value
          : new Expression.Call(
              Intrinsic.CHECKED, Expression.list(List.of(value, Expression.of(schema.stored()))));
    }
    Expression clear = asMeant(LiteralRewriter.revealed(value), schema);
    if (clear instanceof Expression.Literal literal
        && (literal.value() instanceof Value.Null || literal.value() instanceof Value.Encrypted)) {
      return value;
    } else if (!fits(schema.type(), clear)) {
      problem(ValueCompleter.WRONG_TYPE, schema, PrimitiveTypes.mismatch(schema.type(), clear));
      return value;
    } else if (clear instanceof Expression.Literal literal
        && Sensitives.encryptedIn(literal.value()).isEmpty()) {
      schema.brokenBy(literal.value()).ifPresent(problems);
    }
    return value
        .asList()
        .map(items -> checkItems(items, schema))
        .or(() -> value.asDict().map(entries -> checkEntries(entries, schema)))
        .orElse(value);
  }

  /** A number or a boolean passes as the text that spells it, and at times the other way round. */
  private Expression asMeant(Expression value, ValueSchema schema) {
    if (!(value instanceof Expression.Literal literal)) {
      return value;
    }
    Value given = literal.value();
    if (given instanceof Value.Text text && (atRunTime || schema.has(ValueSchema.FROM_TEXT))) {
      return Expression.of(
          atRunTime && !text.truthy()
              ? Value.none()
              : Parameter.mandatory(schema.type()).fromText(text.value()));
    }
    return schema.type().equals("string") && given.kind().matches("integer|float|boolean")
        ? Expression.text(given.display())
        : value;
  }

  private static boolean fits(String type, Expression value) {
    return type.equals("string")
        ? PrimitiveTypes.kindOf(value).equals(type)
        : PrimitiveTypes.fits(type, value);
  }

  private Expression checkItems(List<Expression> items, ValueSchema schema) {
    return Expression.list(
        IntStream.range(0, items.size())
            .mapToObj(i -> part(items.get(i), schema.item(i)))
            .toList());
  }

  private Expression checkEntries(Map<String, Expression> entries, ValueSchema schema) {
    // Keys are stored as text, whatever they were written as.
    for (String key : entries.keySet()) {
      schema
          .keys()
          .ifPresent(keys -> new ResultCheck(true, problems).check(Expression.text(key), keys));
    }
    schema.fields().filter(any -> !atRunTime).ifPresent(all -> checkNames(entries, all, schema));
    return Expression.dict(
        PlanRewriter.each(entries, (key, entry) -> part(entry, schema.entry(key))));
  }

  private void checkNames(Map<String, Expression> given, Value.Dict fields, ValueSchema schema) {
    given.keySet().stream()
        .filter(name -> fields.get(name).isEmpty())
        .forEach(name -> problem("unknown-property", schema, "has no property '" + name + "'"));
    for (String name : fields.entries().keySet()) {
      if (!given.containsKey(name) && schema.entry(name).orElseThrow().has(ValueSchema.REQUIRED)) {
        problem("missing-property", schema, "needs a value for the property '" + name + "'");
      }
    }
  }

  private Expression part(Expression value, Optional<ValueSchema> schema) {
    return schema.map(each -> check(value, each)).orElse(value);
  }

  private void problem(String name, ValueSchema schema, String what) {
    problems.accept(Diagnostic.error(name, schema.label() + " " + what));
  }
}
