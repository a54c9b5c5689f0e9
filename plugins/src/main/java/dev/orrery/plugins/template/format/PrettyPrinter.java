package dev.orrery.plugins.template.format;

import dev.orrery.plugins.template.value.Comparison;
import dev.orrery.plugins.template.value.Iteration;
import dev.orrery.plugins.template.value.PythonDict;
import dev.orrery.plugins.template.value.PythonSequence.Items;
import dev.orrery.plugins.template.value.PythonSequence.Tuple;
import dev.orrery.plugins.template.value.PythonStrings;
import dev.orrery.plugins.template.value.TemplateException;
import dev.orrery.plugins.template.value.ValuePrinter;
import java.util.ArrayList;
import java.util.List;

/** Python's {@code pprint}: keys are sorted, and what is too wide gets a line for each item. */
public final class PrettyPrinter {
  private static final int WIDTH = 80;

  private PrettyPrinter() {}

  public static String of(Object value) {
    return print(sorted(value), 0, 0);
  }

  private static Object sorted(Object value) {
    if (value instanceof PythonDict dict) {
      if (Iteration.stream(dict).map(Object::getClass).distinct().count() > 1) {
        throw TemplateException.unsupported("'pprint' of a dict with keys of several types");
      }
      PythonDict copy = new PythonDict();
      Comparison.sorted(dict, key -> key, false)
          .forEach(key -> copy.put(key, sorted(dict.get(key).orElseThrow())));
      return copy;
    } else if (value instanceof Items || isPlainTuple(value)) {
      List<Object> items = Iteration.stream(value).map(PrettyPrinter::sorted).toList();
      return value instanceof Items ? Items.copyOf(items) : new Tuple(items);
    }
    return value;
  }

  private static boolean isPlainTuple(Object value) {
    return value instanceof Tuple tuple && tuple.names().isEmpty();
  }

  /**
   * @param column where the value starts
   * @param after how many characters follow it on its last line
   */
  private static String print(Object value, int column, int after) {
    String line = ValuePrinter.repr(value);
    if (column + PythonStrings.length(line) + after <= WIDTH) {
      return line;
    } else if (value instanceof String text && text.codePoints().anyMatch(PythonStrings::isSpace)) {
      throw TemplateException.unsupported("'pprint' of words that do not fit on a line");
    } else if (!(value instanceof PythonDict || value instanceof Items || isPlainTuple(value))) {
      return line;
    }
    List<Object> items = Iteration.list(value);
    String end = line.substring(line.length() - (line.endsWith(",)") ? 2 : 1));
    List<String> lines = new ArrayList<>();
    for (Object item : items) {
      String key = value instanceof PythonDict ? ValuePrinter.repr(item) + ": " : "";
      Object part = value instanceof PythonDict dict ? dict.get(item).orElseThrow() : item;
      int following = lines.size() == items.size() - 1 ? after + end.length() : 1;
      lines.add(key + print(part, column + 1 + PythonStrings.length(key), following));
    }
    return line.charAt(0)
        + PythonStrings.join(",\n" + " ".repeat(column + 1), lines.stream())
        + end;
  }
}
