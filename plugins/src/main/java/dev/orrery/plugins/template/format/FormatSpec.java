package dev.orrery.plugins.template.format;

import dev.orrery.plugins.template.value.NumberValues;
import dev.orrery.plugins.template.value.PythonStrings;
import dev.orrery.plugins.template.value.PythonTypes;
import dev.orrery.plugins.template.value.TemplateException;
import dev.orrery.plugins.template.value.Undefined;
import dev.orrery.plugins.template.value.ValueLimits;
import dev.orrery.plugins.template.value.ValuePrinter;
import java.math.BigInteger;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * How one value is laid out, in Python's format specification language.
 *
 * @param precision negative if none is given
 */
record FormatSpec(
    String fill,
    String align,
    String sign,
    boolean alternate,
    int width,
    String grouping,
    int precision,
    String type) {
  private static final Pattern SYNTAX =
      Pattern.compile(
          "(?:(?<fill>.)?(?<align>[<>=^]))?(?<sign>[-+ ]?)(?<alternate>#?)(?<zero>0?)"
              + "(?<width>\\d{0,9})(?<grouping>[,_]?)(?:\\.(?<precision>\\d{1,4}))?(?<type>[b-gnosxEFGX%]?)",
          Pattern.DOTALL);

  /** As {@code format(value, spec)}. */
  static String format(Object value, String spec) {
    if (spec.isEmpty()) {
      return ValuePrinter.str(value);
    }
    Matcher parts = SYNTAX.matcher(spec);
    if (!parts.matches()) {
      throw TemplateException.unsupported("the format '" + spec + "'");
    }
    boolean number = NumberValues.isNumber(value);
    boolean zero = !parts.group("zero").isEmpty();
    FormatSpec parsed =
        new FormatSpec(
            Objects.requireNonNullElse(parts.group("fill"), zero ? "0" : " "),
            Objects.requireNonNullElse(parts.group("align"), !number ? "<" : zero ? "=" : ">"),
            parts.group("sign"),
            !parts.group("alternate").isEmpty(),
            Integer.parseInt("0" + parts.group("width")),
            parts.group("grouping"),
            Integer.parseInt(Objects.requireNonNullElse(parts.group("precision"), "-1")),
            parts.group("type"));
    if (!parsed.suits(value)) {
      throw new TemplateException(
          "the format '%s' does not suit %s"
              .formatted(spec, PythonTypes.describe(Undefined.refuse(value))));
    }
    return number ? parsed.number(value) : parsed.text(PythonTypes.text(value));
  }

  private boolean suits(Object value) {
    boolean plain = sign.isEmpty() && !alternate && grouping.isEmpty();
    if (!NumberValues.isNumber(value)) {
      return PythonTypes.isText(value) && "s".contains(type) && plain && !align.equals("=");
    } else if (type.equals("n") && !grouping.isEmpty()) {
      return false;
    } else if (!isForIntegers(value)) {
      return "eEfFgGn%".contains(type);
    }
    return precision < 0
        && (type.equals("c") ? plain : "dn".contains(type) || !grouping.equals(","));
  }

  private boolean isForIntegers(Object value) {
    return NumberValues.isInteger(value) && "bcdnoxX".contains(type);
  }

  String text(String text) {
    int length = PythonStrings.length(text);
    return pad(
        "", PythonStrings.substring(text, 0, precision < 0 ? length : Math.min(precision, length)));
  }

  String number(Object value) {
    if (!isForIntegers(value)) {
      double real = NumberValues.real(value);
      String digits = FloatDigits.of(Math.abs(real), type, precision, alternate);
      int whole = digits.length() - PythonStrings.stripStart(digits, Character::isDigit).length();
      return grouped(
          signOf(real < 0 || 1 / real < 0), digits.substring(0, whole), digits.substring(whole), 3);
    } else if (type.equals("c")) {
      return pad("", Character.toString(NumberValues.index(value)));
    }
    int radix =
        switch (type) {
          case "b" -> 2;
          case "o" -> 8;
          case "x", "X" -> 16;
          default -> 10;
        };
    BigInteger number = NumberValues.integer(value);
    String digits = StringUtils.leftPad(number.abs().toString(radix), precision, '0');
    return grouped(
        signOf(number.signum() < 0) + (alternate && radix != 10 ? "0" + type : ""),
        type.equals("X") ? digits.toUpperCase(Locale.ROOT) : digits,
        "",
        radix == 10 ? 3 : 4);
  }

  private String signOf(boolean negative) {
    return negative ? "-" : sign.replace("-", "");
  }

  /** Zeros that fill the width are grouped like the other digits. */
  private String grouped(String prefix, String whole, String rest, int size) {
    if (grouping.isEmpty() || whole.isEmpty()) {
      return pad(prefix, whole + rest);
    }
    boolean zeros = fill.equals("0") && align.equals("=");
    int least = zeros ? ValueLimits.characters(width) - prefix.length() - rest.length() : 0;
    StringBuilder reversed = new StringBuilder();
    for (int i = 0; i < whole.length() || reversed.length() < least; i++) {
      reversed.append(i > 0 && i % size == 0 ? grouping : "");
      reversed.append(i < whole.length() ? whole.charAt(whole.length() - 1 - i) : '0');
    }
    return pad(prefix, reversed.reverse() + rest);
  }

  private String pad(String prefix, String body) {
    int missing = Math.max(0, width - prefix.length() - PythonStrings.length(body));
    int before =
        switch (align) {
          case "<" -> 0;
          case "^" -> missing / 2;
          default -> missing;
        };
    String start = PythonStrings.repeat(fill, before);
    return (align.equals("=") ? prefix + start : start + prefix)
        + body
        + PythonStrings.repeat(fill, missing - before);
  }
}
