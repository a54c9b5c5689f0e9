package dev.orrery.plugins.template.format;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.template.value.BoundedOutput;
import dev.orrery.plugins.template.value.Comparison;
import dev.orrery.plugins.template.value.Markup;
import dev.orrery.plugins.template.value.None;
import dev.orrery.plugins.template.value.NumberValues;
import dev.orrery.plugins.template.value.PythonDict;
import dev.orrery.plugins.template.value.PythonSequence;
import dev.orrery.plugins.template.value.PythonSequence.Range;
import dev.orrery.plugins.template.value.PythonStrings;
import dev.orrery.plugins.template.value.PythonTypes;
import dev.orrery.plugins.text.PythonText;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** JSON as the filter {@code tojson} writes it: with sorted keys, and safe inside HTML. */
public final class JsonFormat {
  private final BoundedOutput out = new BoundedOutput();
  private final Optional<String> indent;

  private JsonFormat(Optional<String> indent) {
    this.indent = indent;
  }

  /**
   * Writes a value.
   *
   * @param indent of each level; without one, all stands on one line
   */
  public static Markup of(Object value, Optional<String> indent) {
    JsonFormat json = new JsonFormat(indent);
    json.write(value, 0);
    return new Markup(
        json.out
            .toString()
            .replace("<", "\\u003c")
            .replace(">", "\\u003e")
            .replace("&", "\\u0026")
            .replace("'", "\\u0027"));
  }

  private void write(Object value, int depth) {
    if (value instanceof PythonDict dict) {
      List<Object> keys = Comparison.sorted(dict, key -> key, false);
      block(
          "{}",
          keys,
          depth,
          key -> {
            out.add(scalar(PythonTypes.isText(key) ? key : scalar(key))).add(": ");
            write(dict.get(key).orElseThrow(), depth + 1);
          });
    } else if (value instanceof PythonSequence sequence && !(value instanceof Range)) {
      block("[]", sequence.items(), depth, item -> write(item, depth + 1));
    } else {
      out.add(scalar(value));
    }
  }

  private void block(String brackets, List<Object> items, int depth, Consumer<Object> writer) {
    out.add(brackets.substring(0, 1));
    for (int i = 0; i < items.size(); i++) {
      out.add(i == 0 ? "" : indent.isPresent() ? "," : ", ").add(newLine(depth + 1));
      writer.accept(items.get(i));
    }
    out.add(items.isEmpty() ? "" : newLine(depth)).add(brackets.substring(1));
  }

  private String newLine(int depth) {
    return indent.map(level -> "\n" + PythonStrings.repeat(level, depth)).orElse("");
  }

  private static String scalar(Object value) {
    if (PythonTypes.isText(value)) {
      return PythonText.json(Value.of(PythonTypes.text(value)));
    } else if (value instanceof Double number) {
      return PythonText.dumps(Value.of(number));
    } else if (NumberValues.isInteger(value)) {
      return value.toString();
    } else if (value == None.NONE) {
      return "null";
    }
    throw PythonTypes.expected("a value that JSON has", value);
  }
}
