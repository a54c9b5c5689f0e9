package dev.orrery.dsl.schema;

import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.value.Value;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.IntPredicate;

/** The operators of constraints: what argument each takes, and which values it lets through. */
public enum ConstraintOperator {
  EQUAL(Argument.NUMBER, "equal"),
  GREATER_THAN(Argument.NUMBER, "be greater than"),
  GREATER_OR_EQUAL(Argument.NUMBER, "be at least"),
  LESS_THAN(Argument.NUMBER, "be less than"),
  LESS_OR_EQUAL(Argument.NUMBER, "be at most"),
  IN_RANGE(Argument.RANGE, "be in the range"),
  VALID_VALUES(Argument.LIST, "be one of"),
  LENGTH(Argument.NUMBER, "have a length of"),
  MIN_LENGTH(Argument.NUMBER, "have a length of at least"),
  MAX_LENGTH(Argument.NUMBER, "have a length of at most"),
  PATTERN(Argument.PATTERN, "match"),
  FILTER_ID(Argument.STRING, ""),
  LABELS(Argument.LIST, ""),
  TENANTS(Argument.LIST, ""),
  NAME_PATTERN(Argument.DICT, ""),
  DEPLOYMENT_ID(Argument.STRING, "");

  private enum Argument {
    NUMBER,
    RANGE,
    LIST,
    PATTERN,
    STRING,
    DICT
  }

  private final Argument argument;
  private final String demand;

  ConstraintOperator(Argument argument, String demand) {
    this.argument = argument;
    this.demand = demand;
  }

  public static List<String> names() {
    return Arrays.stream(values()).map(each -> each.name().toLowerCase(Locale.ROOT)).toList();
  }

  public static Optional<ConstraintOperator> named(String name) {
    int index = names().indexOf(name);
    return index < 0 ? Optional.empty() : Optional.of(values()[index]);
  }

  /** What the argument should have been, if it is something else. */
  public Optional<String> expectedInsteadOf(Value given) {
    return switch (argument) {
      case NUMBER -> unless(isNumber(given), "a number");
      case RANGE ->
          unless(
              given instanceof Value.Items ends
                  && ends.values().size() == 2
                  && ends.values().stream().allMatch(ConstraintOperator::isNumber),
              "a list of two numbers");
      case LIST -> unless(given instanceof Value.Items, "a list");
      case PATTERN ->
          unless(PrimitiveTypes.fits("regex", Expression.of(given)), "a regular expression");
      case STRING -> unless(given instanceof Value.Text, "a string");
      case DICT -> unless(given instanceof Value.Dict, "a dict");
    };
  }

  /** Whether it asks about what a manager holds, and not about the value alone. */
  boolean needsManager() {
    return demand.isEmpty();
  }

  /** Whether its argument is of the value's own type. */
  boolean measures() {
    return compareTo(VALID_VALUES) <= 0;
  }

  /** The end of a sentence: "must be at least 3". */
  String demand(Value given) {
    return "must " + demand + " " + given.display();
  }

  /** Whether the value passes. The argument must be of the expected kind. */
  boolean admits(Value value, Value given) {
    return switch (this) {
      case EQUAL -> same(value, given);
      case GREATER_THAN -> compare(value, given, order -> order > 0);
      case GREATER_OR_EQUAL -> compare(value, given, order -> order >= 0);
      case LESS_THAN -> compare(value, given, order -> order < 0);
      case LESS_OR_EQUAL -> compare(value, given, order -> order <= 0);
      case IN_RANGE ->
          GREATER_OR_EQUAL.admits(value, items(given).get(0))
              && LESS_OR_EQUAL.admits(value, items(given).get(1));
      case VALID_VALUES -> items(given).stream().anyMatch(valid -> same(value, valid));
      case LENGTH -> EQUAL.admits(length(value), given);
      case MIN_LENGTH -> GREATER_OR_EQUAL.admits(length(value), given);
      case MAX_LENGTH -> LESS_OR_EQUAL.admits(length(value), given);
      case PATTERN ->
          value instanceof Value.Text text
              && PythonPatterns.compile(given.display())
                  .orElseThrow()
                  .matcher(text.value())
                  .lookingAt();
      case FILTER_ID, LABELS, TENANTS, NAME_PATTERN, DEPLOYMENT_ID -> false;
    };
  }

  private static Optional<String> unless(boolean fine, String expected) {
    return fine ? Optional.empty() : Optional.of(expected);
  }

  private static List<Value> items(Value list) {
    return ((Value.Items) list).values();
  }

  private static boolean isNumber(Value value) {
    return value instanceof Value.Int || value instanceof Value.Real;
  }

  private static boolean same(Value a, Value b) {
    return a.equals(b) || compare(a, b, order -> order == 0);
  }

  private static boolean compare(Value a, Value b, IntPredicate wanted) {
    if (a instanceof Value.Int left && b instanceof Value.Int right) {
      return wanted.test(left.value().compareTo(right.value()));
    }
    if (a instanceof Value.Text left && b instanceof Value.Text right) {
      return wanted.test(left.value().compareTo(right.value()));
    }
    double left = real(a);
    double right = real(b);
    return left == right
        ? wanted.test(0)
        : (left < right && wanted.test(-1)) || (left > right && wanted.test(1));
  }

  /** What is no number compares as NaN does: with nothing. */
  private static double real(Value value) {
    if (value instanceof Value.Int whole) {
      return whole.value().doubleValue();
    }
    return value instanceof Value.Real real ? real.value() : Double.NaN;
  }

  private static Value length(Value value) {
    if (value instanceof Value.Text text) {
      return Value.of(text.value().codePoints().count());
    }
    if (value instanceof Value.Items list) {
      return Value.of(list.values().size());
    }
    return value instanceof Value.Dict dict ? Value.of(dict.entries().size()) : Value.none();
  }
}
