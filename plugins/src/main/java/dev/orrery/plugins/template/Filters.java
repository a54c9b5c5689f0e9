package dev.orrery.plugins.template;

import static dev.orrery.plugins.template.TemplateValues.items;
import static dev.orrery.plugins.template.TemplateValues.str;
import static dev.orrery.plugins.template.TemplateValues.truthy;
import static java.util.stream.Collectors.joining;

import com.hubspot.jinjava.interpret.JinjavaInterpreter;
import com.hubspot.jinjava.lib.filter.AdvancedFilter;
import com.hubspot.jinjava.lib.filter.Filter;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.text.PythonText;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The filters whose results in Jinjava are not Jinja's. */
final class Filters {
  private Filters() {}

  static List<Filter> mended() {
    return List.of(
        new Mended("string", call -> str(call.value)),
        new Mended("list", call -> items(call.value)),
        new Mended("upper", call -> str(call.value).toUpperCase(Locale.ROOT)),
        new Mended("lower", call -> str(call.value).toLowerCase(Locale.ROOT)),
        new Mended("default", Filters::orDefault),
        new Mended("d", Filters::orDefault),
        new Mended("join", Filters::join),
        new Mended("indent", Filters::indent),
        new Mended("tojson", Filters::toJson));
  }

  private static Object orDefault(Call call) {
    boolean alsoIfFalse = truthy(call.argument(1, "boolean", false));
    return call.value == null || (alsoIfFalse && !truthy(call.value))
        ? call.argument(0, "default_value", "")
        : call.value;
  }

  private static Object join(Call call) {
    String attribute = str(call.argument(1, "attribute", ""));
    return items(call.value).stream()
        .map(item -> attribute.isEmpty() ? item : call.interpreter.resolveProperty(item, attribute))
        .map(TemplateValues::str)
        .collect(joining(str(call.argument(0, "d", ""))));
  }

  private static Object indent(Call call) {
    String margin = margin(call.argument(0, "width", 4));
    String lineStarts = truthy(call.argument(2, "blank", false)) ? "\n" : "\n(?=[^\n])";
    return (truthy(call.argument(1, "first", false)) ? margin : "")
        + String.join("\n" + margin, str(call.value).split(lineStarts, -1));
  }

  private static String margin(Object width) {
    return width instanceof Number spaces ? " ".repeat(spaces.intValue()) : str(width);
  }

  /** With sorted keys, and safe inside HTML. */
  private static Object toJson(Call call) {
    Object width = call.argument(0, "indent", None.NONE);
    Value value = sorted(TemplateValues.toValue(call.value));
    return (width instanceof None ? PythonText.json(value) : indented(value, margin(width), "\n"))
        .replace("<", "\\u003c")
        .replace(">", "\\u003e")
        .replace("&", "\\u0026")
        .replace("'", "\\u0027");
  }

  private static Value sorted(Value value) {
    if (value instanceof Value.Dict dict) {
      Map<String, Value> entries = new TreeMap<>(dict.entries());
      entries.replaceAll((key, item) -> sorted(item));
      return new Value.Dict(entries);
    }
    return value instanceof Value.Items items
        ? new Value.Items(items.values().stream().map(Filters::sorted).toList())
        : value;
  }

  private static String indented(Value value, String step, String newLine) {
    String inner = newLine + step;
    if (value instanceof Value.Dict dict && dict.truthy()) {
      return dict.entries().entrySet().stream()
          .map(
              entry ->
                  PythonText.json(Value.of(entry.getKey()))
                      + ": "
                      + indented(entry.getValue(), step, inner))
          .collect(joining("," + inner, "{" + inner, newLine + "}"));
    } else if (value instanceof Value.Items items && items.truthy()) {
      return items.values().stream()
          .map(item -> indented(item, step, inner))
          .collect(joining("," + inner, "[" + inner, newLine + "]"));
    }
    return PythonText.json(value);
  }

  private record Call(
      @Nullable Object value,
      JinjavaInterpreter interpreter,
      List<Object> positional,
      Map<String, Object> named) {
    Object argument(int index, String name, Object otherwise) {
      Object given = index < positional.size() ? positional.get(index) : named.get(name);
      return given == null ? otherwise : given;
    }
  }

  /** Public because Jinjava calls it by reflection. */
  public record Mended(String name, Function<Call, Object> body) implements AdvancedFilter {
    @Override
    public String getName() {
      return name;
    }

    @Override
    public Object filter(
        Object value, JinjavaInterpreter interpreter, Object[] given, Map<String, Object> named) {
      return body.apply(new Call(value, interpreter, Arrays.asList(given), named));
    }
  }
}
