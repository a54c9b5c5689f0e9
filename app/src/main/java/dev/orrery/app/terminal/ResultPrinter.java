package dev.orrery.app.terminal;

import dev.orrery.api.Outputs;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** Prints a command's result: as JSON for programs, or laid out for people. */
public record ResultPrinter(Terminal terminal, boolean json) {
  /** Prints one object, a field to a line. */
  public void object(Value.Dict fields) {
    if (json) {
      terminal.json(fields);
    } else {
      outline("", fields);
    }
  }

  /** Prints many objects. People get a table of the fields named. */
  public <T> void table(List<T> items, Function<T, Value.Dict> view, String... columns) {
    List<Value.Dict> objects = items.stream().map(view).toList();
    if (json) {
      terminal.json(new Value.Items(List.copyOf(objects)));
      return;
    }
    List<List<String>> rows = new ArrayList<>();
    rows.add(Stream.of(columns).map(name -> name.toUpperCase(Locale.ROOT)).toList());
    for (Value.Dict object : objects) {
      rows.add(Stream.of(columns).map(name -> cell(object, name)).toList());
    }
    int[] widths = new int[columns.length];
    for (List<String> row : rows) {
      Arrays.setAll(widths, i -> Math.max(widths[i], row.get(i).length()));
    }
    for (List<String> row : rows) {
      StringBuilder line = new StringBuilder();
      for (int i = 0; i < widths.length; i++) {
        line.append(row.get(i)).append(" ".repeat(widths[i] - row.get(i).length() + 2));
      }
      terminal.result(line.toString().stripTrailing());
    }
  }

  /** Reports a change: a sentence for people, and the object for programs. */
  public void changed(String sentence, Value.Dict object) {
    if (json) {
      terminal.json(object);
    } else {
      terminal.result(sentence);
    }
  }

  /** The same, where the object has one field. */
  public void changed(String sentence, String field, String text) {
    changed(sentence, Value.Dict.EMPTY.with(field, Value.of(text)));
  }

  /** Reports a change for which a password was generated. */
  public void changedWithPassword(String sentence, Value.Dict object, String password) {
    changed(
        sentence + ". It is shown only this once, so keep the password: " + password,
        object.with("password", Value.of(password)));
  }

  /** One that cannot be evaluated is null, and the others are still of use. */
  public void outputs(Outputs outputs) {
    outputs
        .errors()
        .forEach((name, why) -> terminal.note("warning: '" + name + "' has no value: " + why));
    object(Sensitives.reveal(outputs.values()));
  }

  private void outline(String indent, Value.Dict fields) {
    for (Map.Entry<String, Value> field : fields.entries().entrySet()) {
      Value value = field.getValue();
      String label = indent + PrintableText.line(field.getKey()) + ":";
      if (value instanceof Value.Dict inner && inner.truthy()) {
        terminal.result(label);
        outline(indent + "  ", inner);
      } else {
        String text = value.display().stripTrailing().replace("\n", "\n  " + indent);
        terminal.result(text.isEmpty() ? label : label + " " + text);
      }
    }
  }

  private static String cell(Value.Dict object, String name) {
    return object
        .get(name)
        .filter(value -> !(value instanceof Value.Null))
        .map(value -> PrintableText.line(value.display()))
        .orElse("-");
  }
}
