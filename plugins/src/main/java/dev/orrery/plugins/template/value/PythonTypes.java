package dev.orrery.plugins.template.value;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.template.value.PythonSequence.Items;
import dev.orrery.plugins.template.value.PythonSequence.Tuple;
import java.math.BigInteger;

/**
 * What kind of value an object is. A template's values are {@link String}, {@link BigInteger},
 * {@link Double}, {@link Boolean} and the types of this package, and are never null.
 */
public final class PythonTypes {
  private PythonTypes() {}

  /** A copy that a template may change. */
  public static Object of(Value value) {
    if (value instanceof Value.Text text) {
      return text.value();
    } else if (value instanceof Value.Bool bool) {
      return bool.value();
    } else if (value instanceof Value.Int number) {
      return number.value();
    } else if (value instanceof Value.Real number) {
      return number.value();
    } else if (value instanceof Value.Items items) {
      return Items.copyOf(items.values().stream().map(PythonTypes::of).toList());
    } else if (value instanceof Value.Dict dict) {
      PythonDict copy = new PythonDict();
      dict.entries().forEach((key, item) -> copy.put(key, of(item)));
      return copy;
    } else if (value instanceof Value.Null) {
      return None.NONE;
    }
    throw new TemplateException("a sensitive value is not available to this template");
  }

  public static boolean truthy(Object value) {
    if (value instanceof Boolean bool) {
      return bool;
    } else if (value instanceof Number number) {
      return number.doubleValue() != 0;
    }
    return value != None.NONE && (!Iteration.hasLength(value) || Iteration.length(value) > 0);
  }

  public static boolean isText(Object value) {
    return value instanceof String || value instanceof Markup;
  }

  /** The value, which must be a string. */
  public static String text(Object value) {
    if (!isText(value)) {
      throw expected("a string", value);
    }
    return ValuePrinter.str(value);
  }

  /** Names only the kind of the value, which may be a secret. */
  public static TemplateException expected(String what, Object found) {
    return new TemplateException(
        found instanceof Undefined undefined
            ? undefined.reason()
            : "expected %s, but found %s".formatted(what, describe(found)));
  }

  /** The kind of a value, with its article. */
  public static String describe(Object value) {
    if (isText(value)) {
      return "a string";
    } else if (value instanceof Boolean) {
      return "a boolean";
    } else if (value instanceof Number) {
      return value instanceof Double ? "a float" : "an integer";
    } else if (value instanceof PythonSequence) {
      return value instanceof Items ? "a list" : value instanceof Tuple ? "a tuple" : "a range";
    } else if (value instanceof PythonDict) {
      return "a dict";
    } else if (value instanceof PythonDict.View view) {
      return "the " + view.name() + " of a dict";
    } else if (value instanceof Generator) {
      return "a generator (add '| list')";
    } else if (value instanceof Undefined) {
      return "an undefined value";
    } else if (value instanceof LazyAttributes) {
      return "an object";
    }
    return value instanceof PythonCallable ? "a function" : "None";
  }
}
