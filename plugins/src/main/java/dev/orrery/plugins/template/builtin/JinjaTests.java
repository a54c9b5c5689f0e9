package dev.orrery.plugins.template.builtin;

import dev.orrery.plugins.template.format.PercentFormat;
import dev.orrery.plugins.template.value.Comparison;
import dev.orrery.plugins.template.value.Iteration;
import dev.orrery.plugins.template.value.Markup;
import dev.orrery.plugins.template.value.None;
import dev.orrery.plugins.template.value.NumberValues;
import dev.orrery.plugins.template.value.PythonCallable;
import dev.orrery.plugins.template.value.PythonDict;
import dev.orrery.plugins.template.value.PythonSequence.Tuple;
import dev.orrery.plugins.template.value.PythonTypes;
import dev.orrery.plugins.template.value.TemplateException;
import dev.orrery.plugins.template.value.Undefined;
import java.math.BigInteger;
import java.util.Objects;

/** Jinja's tests, which follow {@code is}. */
public final class JinjaTests {
  public static final FunctionTable<Object> ALL =
      new FunctionTable<Object>("test")
          .add("defined", (value, args) -> !(value instanceof Undefined))
          .add("undefined", (value, args) -> value instanceof Undefined)
          .add("none", (value, args) -> value == None.NONE)
          .add("boolean", (value, args) -> value instanceof Boolean)
          .add("true", (value, args) -> value.equals(true))
          .add("false", (value, args) -> value.equals(false))
          .add("integer", (value, args) -> value instanceof BigInteger)
          .add("float", (value, args) -> value instanceof Double)
          .add("number", (value, args) -> NumberValues.isNumber(value))
          .add("string", (value, args) -> PythonTypes.isText(value))
          .add("escaped", (value, args) -> value instanceof Markup)
          .add("mapping", (value, args) -> value instanceof PythonDict)
          .add("iterable", (value, args) -> Iteration.isIterable(value))
          .add(
              "sequence",
              (value, args) -> Iteration.hasLength(value) && !(value instanceof PythonDict.View))
          .add(
              "callable",
              (value, args) -> value instanceof PythonCallable || value instanceof Undefined)
          .add("lower", (value, args) -> TextFilters.callMethod(value, "islower"))
          .add("upper", (value, args) -> TextFilters.callMethod(value, "isupper"))
          .add("odd", (value, args) -> leaves(value, BigInteger.TWO, BigInteger.ONE))
          .add("even", (value, args) -> leaves(value, BigInteger.TWO, BigInteger.ZERO))
          .add("divisibleby num", (value, args) -> leaves(value, args.get("num"), BigInteger.ZERO))
          .add("sameas other", (value, args) -> isSameObject(value, args.get("other")))
          .add("in seq", (value, args) -> Comparison.contains(args.get("seq"), value))
          .add("filter", (value, args) -> names(value, JinjaFilters.ALL))
          .add("test", (value, args) -> names(value, JinjaTests.ALL));

  static {
    addComparison("==", "eq", "equalto");
    addComparison("!=", "ne");
    addComparison("<", "lt", "lessthan");
    addComparison("<=", "le");
    addComparison(">", "gt", "greaterthan");
    addComparison(">=", "ge");
  }

  private JinjaTests() {}

  private static void addComparison(String symbol, String... names) {
    var operator = Objects.requireNonNull(Comparison.OPERATORS.get(symbol));
    ALL.add(symbol + " other /", (value, args) -> operator.test(value, args.get("other")))
        .alias(symbol, names);
  }

  private static boolean leaves(Object value, Object divisor, BigInteger remainder) {
    return Comparison.equal(PercentFormat.apply(value, divisor), remainder);
  }

  private static boolean names(Object value, FunctionTable<Object> functions) {
    return Comparison.hashKey(value) instanceof String name && functions.has(name);
  }

  /** Python has one object for each small integer. For other equal constants it may have one. */
  private static boolean isSameObject(Object value, Object other) {
    if (value instanceof Boolean
        || (value instanceof BigInteger
            && NumberValues.index(value) >= -5
            && NumberValues.index(value) <= 256)) {
      return value.equals(other);
    } else if (value != other
        && (value instanceof Number || value instanceof String || value instanceof Tuple)
        && value.equals(other)) {
      throw TemplateException.unsupported("'sameas' between equal strings, numbers or tuples");
    }
    return value == other;
  }
}
