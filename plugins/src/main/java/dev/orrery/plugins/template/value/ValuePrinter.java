package dev.orrery.plugins.template.value;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.template.value.PythonSequence.Items;
import dev.orrery.plugins.template.value.PythonSequence.Range;
import dev.orrery.plugins.template.value.PythonSequence.Tuple;
import dev.orrery.plugins.text.PythonText;
import java.math.BigInteger;

/** A template's values as Python prints them. */
public final class ValuePrinter {
  private ValuePrinter() {}

  /** As {@code str(value)}, which is what {@code {{ value }}} prints. */
  public static String str(Object value) {
    if (value instanceof String text) {
      return text;
    } else if (value instanceof Markup markup) {
      return markup.text();
    }
    return value instanceof Undefined ? "" : repr(value);
  }

  /** As {@code repr(value)}. */
  public static String repr(Object value) {
    if (value instanceof String text) {
      return PythonText.repr(Value.of(text));
    } else if (value instanceof BigInteger number) {
      return number.bitLength() < Long.SIZE ? Long.toString(number.longValue()) : number.toString();
    } else if (value instanceof Double number) {
      return PythonText.repr(Value.of(number));
    } else if (value instanceof Boolean bool) {
      return PythonText.repr(Value.of(bool));
    } else if (value instanceof None) {
      return "None";
    } else if (value instanceof Undefined) {
      return "Undefined";
    } else if (value instanceof Markup markup) {
      return "Markup(" + repr(markup.text()) + ")";
    }
    return collection(value);
  }

  private static String collection(Object value) {
    if (value instanceof Items) {
      return "[" + items(value) + "]";
    } else if (value instanceof Tuple tuple) {
      return "(" + items(value) + (tuple.items().size() == 1 ? ",)" : ")");
    } else if (value instanceof Range range) {
      String step = range.step() == 1 ? "" : ", " + range.step();
      return "range(" + range.start() + ", " + range.stop() + step + ")";
    } else if (value instanceof PythonDict.View view) {
      return "dict_" + view.name() + "([" + items(value) + "])";
    } else if (value instanceof PythonDict dict) {
      var entries = dict.entries().stream().map(e -> repr(e.key()) + ": " + repr(e.value()));
      return "{" + PythonStrings.join(", ", entries) + "}";
    }
    // Python prints the address of most of these, which no one wants in a file.
    throw TemplateException.unsupported("printing " + PythonTypes.describe(value));
  }

  private static String items(Object value) {
    return PythonStrings.join(", ", Iteration.stream(value).map(ValuePrinter::repr));
  }
}
