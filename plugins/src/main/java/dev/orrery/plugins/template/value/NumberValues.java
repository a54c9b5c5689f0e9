package dev.orrery.plugins.template.value;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Python's numbers, among which {@code True} is 1. */
public final class NumberValues {
  private static final String DIGITS = "[0-9]++(?:_[0-9]++)*+";
  private static final Pattern FLOAT =
      Pattern.compile("[+-]?(?:D(?:\\.(?:D)?)?|\\.D)(?:e[+-]?D)?".replace("D", DIGITS));
  private static final Pattern INTEGER = Pattern.compile("([+-]?)([0-9a-z]++(?:_[0-9a-z]++)*+)");
  private static final Map<String, Integer> PREFIXES = Map.of("0b", 2, "0o", 8, "0x", 16);

  private NumberValues() {}

  public static BigInteger of(long number) {
    return BigInteger.valueOf(number);
  }

  public static boolean isInteger(Object value) {
    return value instanceof BigInteger || value instanceof Boolean;
  }

  public static boolean isNumber(Object value) {
    return isInteger(value) || value instanceof Double;
  }

  public static BigInteger integer(Object value) {
    if (value instanceof BigInteger number) {
      return number;
    } else if (value instanceof Boolean bool) {
      return bool ? BigInteger.ONE : BigInteger.ZERO;
    }
    throw PythonTypes.expected("an integer", value);
  }

  /** An integer as a position or count. One that is too large for that is as large as can be. */
  public static int index(Object value) {
    BigInteger number = integer(value);
    return number.bitLength() < Integer.SIZE - 1 ? number.intValue() : number.signum() * (1 << 30);
  }

  public static double real(Object value) {
    if (value instanceof Double number) {
      return number;
    } else if (!isInteger(value)) {
      throw PythonTypes.expected("a number", value);
    }
    return finite(integer(value).doubleValue());
  }

  static double finite(double result) {
    if (Double.isInfinite(result)) {
      throw new TemplateException("the number is too large for a float");
    }
    return result;
  }

  public static BigDecimal exact(Object value) {
    if (value instanceof Double number) {
      if (!Double.isFinite(number)) {
        throw new TemplateException(
            "expected a finite number, but found " + ValuePrinter.repr(number));
      }
      return new BigDecimal(number);
    }
    return new BigDecimal(integer(value));
  }

  /** As {@code float(text)}. */
  public static Optional<Double> parseFloat(String text) {
    String plain = plain(text);
    return switch (plain) {
      case "inf", "+inf", "infinity", "+infinity" -> Optional.of(Double.POSITIVE_INFINITY);
      case "-inf", "-infinity" -> Optional.of(Double.NEGATIVE_INFINITY);
      case "nan", "+nan", "-nan" -> Optional.of(Double.NaN);
      default ->
          Optional.of(plain)
              .filter(FLOAT.asMatchPredicate())
              .map(digits -> Double.valueOf(digits.replace("_", "")));
    };
  }

  /** As {@code int(text, base)}. With base 0, the text's prefix gives the base. */
  public static Optional<BigInteger> parseInteger(String text, int base) {
    Matcher parts = INTEGER.matcher(plain(text));
    if (!parts.matches()) {
      return Optional.empty();
    }
    String digits = parts.group(2);
    int radix = base == 0 ? 10 : base;
    Integer prefixed = PREFIXES.get(digits.substring(0, Math.min(2, digits.length())));
    if (prefixed != null && (base == 0 || base == prefixed)) {
      radix = prefixed;
      digits = digits.substring(2);
    }
    digits = digits.replace("_", "");
    if (!areDigits(digits, radix)) {
      return Optional.empty();
    }
    ValueLimits.bits(digits.length());
    return Optional.of(new BigInteger(parts.group(1) + digits, radix));
  }

  private static boolean areDigits(String text, int radix) {
    return !text.isEmpty() && text.chars().allMatch(c -> Character.digit(c, radix) >= 0);
  }

  /** In lower case, without the space around it, and with any script's digits as 0 to 9. */
  private static String plain(String text) {
    StringBuilder plain = new StringBuilder();
    PythonStrings.strip(text, PythonStrings::isSpace)
        .codePoints()
        .map(c -> Character.isDigit(c) ? '0' + Character.digit(c, 10) : Character.toLowerCase(c))
        .forEach(plain::appendCodePoint);
    return plain.toString();
  }
}
