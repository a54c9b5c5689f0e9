package dev.orrery.plugins.template.format;

import dev.orrery.plugins.template.value.Arithmetic;
import dev.orrery.plugins.template.value.BoundedOutput;
import dev.orrery.plugins.template.value.Iteration;
import dev.orrery.plugins.template.value.Markup;
import dev.orrery.plugins.template.value.NumberValues;
import dev.orrery.plugins.template.value.PythonDict;
import dev.orrery.plugins.template.value.PythonSequence.Items;
import dev.orrery.plugins.template.value.PythonSequence.Range;
import dev.orrery.plugins.template.value.PythonSequence.Tuple;
import dev.orrery.plugins.template.value.PythonTypes;
import dev.orrery.plugins.template.value.TemplateException;
import dev.orrery.plugins.template.value.Undefined;
import dev.orrery.plugins.template.value.ValueLimits;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Python's {@code %} operator, which formats a string and divides a number. */
public final class PercentFormat {
  private static final Pattern FIELD =
      Pattern.compile(
          "%(?:\\((?<key>[^)]*)\\))?(?<flags>[-+ #0]*)(?<width>\\*|\\d{0,9})"
              + "(?:\\.(?<precision>\\*|\\d{0,4}))?[hlL]?(?<type>.?)",
          Pattern.DOTALL);

  private final Object given;
  private Iterator<Object> unused;

  private PercentFormat(Object given) {
    this.given = given;
    this.unused = (given instanceof Tuple tuple ? tuple.items() : List.of(given)).iterator();
  }

  public static Object apply(Object left, Object right) {
    if (left instanceof Markup) {
      throw TemplateException.unsupported("escaped text as a format");
    }
    return left instanceof String format
        ? new PercentFormat(right).format(format)
        : Arithmetic.remainder(left, right);
  }

  private String format(String format) {
    BoundedOutput out = new BoundedOutput();
    int copied = 0;
    for (Matcher field = FIELD.matcher(format); field.find(); copied = field.end()) {
      out.add(format.substring(copied, field.start()));
      out.add(field.group().equals("%%") ? "%" : field(field));
    }
    if (unused.hasNext() && !mayGoUnused()) {
      throw new TemplateException("the format has fewer fields than arguments");
    }
    return out.add(format.substring(copied)).toString();
  }

  /** Python takes whatever else has items for a mapping, whose keys need not be used. */
  private boolean mayGoUnused() {
    return given instanceof PythonDict
        || given instanceof Undefined
        || given instanceof Items
        || given instanceof Range;
  }

  private String field(Matcher field) {
    String key = field.group("key");
    if (key != null) {
      Object value =
          PythonDict.from(given)
              .get(key)
              .orElseThrow(() -> new TemplateException("the format needs the key '" + key + "'"));
      unused = List.of(value).iterator();
    }
    int width = count(field.group("width"));
    String places = field.group("precision");
    int precision = places == null ? -1 : ValueLimits.items(count(places));
    String flags = field.group("flags") + (width < 0 ? "-" : "");
    String type = field.group("type");
    boolean number = !"srac".contains(type);
    boolean zeros = number && flags.contains("0") && !flags.contains("-");
    FormatSpec spec =
        new FormatSpec(
            zeros ? "0" : " ",
            zeros ? "=" : flags.contains("-") ? "<" : ">",
            flags.contains("+") ? "+" : flags.contains(" ") ? " " : "",
            flags.contains("#"),
            Math.abs(width),
            "",
            type.equals("c") ? -1 : precision,
            "iu".contains(type) ? "d" : type);
    return switch (type) {
      case "s", "r", "a" -> spec.text(FormatConversion.apply(type, next()));
      case "c" -> spec.text(character(next()));
      case "d", "i", "u" -> spec.number(NumberValues.exact(next()).toBigInteger());
      case "o", "x", "X" -> spec.number(NumberValues.integer(next()));
      case "e", "E", "f", "F", "g", "G" -> spec.number(NumberValues.real(next()));
      default -> throw new TemplateException("'%s' is not a format".formatted(field.group()));
    };
  }

  private int count(String digits) {
    return digits.equals("*") ? NumberValues.index(next()) : Integer.parseInt("0" + digits);
  }

  private static String character(Object value) {
    return PythonTypes.isText(value) && Iteration.length(value) == 1
        ? PythonTypes.text(value)
        : Character.toString(NumberValues.index(value));
  }

  private Object next() {
    if (!unused.hasNext()) {
      throw new TemplateException("the format has more fields than arguments");
    }
    return unused.next();
  }
}
