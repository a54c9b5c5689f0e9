package dev.orrery.plugins.template;

import static dev.orrery.plugins.template.TemplateValues.items;
import static dev.orrery.plugins.template.TemplateValues.str;
import static dev.orrery.plugins.template.TemplateValues.truthy;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.hubspot.jinjava.interpret.JinjavaInterpreter;
import com.hubspot.jinjava.lib.filter.AdvancedFilter;
import com.hubspot.jinjava.lib.filter.Filter;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.text.PythonText;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.Comparator;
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
        new Mended("format", call -> PythonOperators.format(str(call.value), call.positional)),
        new Mended("sort", Filters::sort),
        new Mended("min", call -> extreme(call, order(call, 0))),
        new Mended("max", call -> extreme(call, order(call, 0).reversed())),
        new Mended("sum", Filters::sum),
        new Mended("urlencode", call -> urlEncoded(str(call.value))),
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
    return items(call.value).stream()
        .map(call.attribute(1))
        .map(TemplateValues::str)
        .collect(joining(str(call.argument(0, "d", ""))));
  }

  private static Object sort(Call call) {
    List<Object> items = items(call.value);
    items.sort(
        truthy(call.argument(0, "reverse", false)) ? order(call, 1).reversed() : order(call, 1));
    return items;
  }

  private static Object extreme(Call call, Comparator<Object> order) {
    return items(call.value).stream().min(order).orElse("");
  }

  /** From the arguments {@code case_sensitive}, at the index, and {@code attribute}, after it. */
  private static Comparator<Object> order(Call call, int index) {
    boolean caseSensitive = truthy(call.argument(index, "case_sensitive", false));
    return Comparator.comparing(
        call.attribute(index + 1),
        (left, right) -> PythonOperators.compare(left, right, caseSensitive));
  }

  private static Object sum(Call call) {
    return items(call.value).stream()
        .map(call.attribute(0))
        .reduce(call.argument(1, "start", 0L), PythonOperators::plus);
  }

  private static Object urlEncoded(String text) {
    return URLEncoder.encode(text, UTF_8)
        .replace("+", "%20")
        .replace("*", "%2A")
        .replace("%2F", "/")
        .replace("%7E", "~");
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

    /** Picks from an item what the argument {@code attribute} names, or else the item itself. */
    Function<Object, Object> attribute(int index) {
      String path = str(argument(index, "attribute", ""));
      return item ->
          path.isEmpty() ? item : interpreter.resolveProperty(item, List.of(path.split("\\.", -1)));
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
