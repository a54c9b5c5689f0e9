package dev.orrery.dsl.yaml;

import dev.orrery.dsl.api.value.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.regex.Pattern;

/** What a scalar without quotes means. */
public final class PlainScalars {
  /** Longer runs of digits are text: reading them as a number takes quadratic time. */
  private static final int LONGEST_NUMBER = 1000;

  private static final Pattern INTEGER =
      Pattern.compile(
          "[-+]?(0b_*[01][01_]*|0x_*[0-9a-fA-F][0-9a-fA-F_]*|0[0-7_]*|[1-9][0-9_]*(:[0-5]?[0-9])*+)");
  private static final Pattern REAL =
      Pattern.compile("([-+]?[0-9][0-9_]*\\.[0-9_]*|\\.[0-9][0-9_]*)([eE][-+][0-9]+)?");
  private static final Pattern REAL_IN_BASE_60 =
      Pattern.compile("[-+]?[0-9][0-9_]*(:[0-5]?[0-9])++\\.[0-9_]*");

  private static final Pattern CORE_INTEGER = Pattern.compile("[-+]?[0-9]+");
  private static final Pattern CORE_REAL =
      Pattern.compile("[-+]?(\\.[0-9]+|[0-9]+(\\.[0-9]*)?)([eE][-+]?[0-9]+)?");
  private static final Pattern CORE_RADIX = Pattern.compile("0o[0-7]+|0x[0-9a-fA-F]+");
  private static final Pattern CORE_WORD =
      Pattern.compile("(?i)|~|null|true|false|[-+]?\\.inf|\\.nan");

  private PlainScalars() {}

  /** In YAML 1.2, where {@code no} and {@code 22:22} are text, and {@code 010} is ten. */
  static Value resolveCore(String text) {
    if (text.length() > LONGEST_NUMBER) {
      return Value.of(text);
    } else if (CORE_INTEGER.matcher(text).matches()) {
      return new Value.Int(new BigInteger(text));
    } else if (CORE_RADIX.matcher(text).matches()) {
      return new Value.Int(new BigInteger(text.substring(2), text.charAt(1) == 'o' ? 8 : 16));
    } else if (CORE_REAL.matcher(text).matches()) {
      return Value.of(Double.parseDouble(text));
    }
    return CORE_WORD.matcher(text).matches() ? resolve(text) : Value.of(text);
  }

  /** In YAML 1.1. */
  public static Value resolve(String text) {
    return switch (text) {
      case "", "~", "null", "Null", "NULL" -> Value.none();
      case "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON" -> Value.of(true);
      case "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF" -> Value.of(false);
      case ".inf", ".Inf", ".INF", "+.inf", "+.Inf", "+.INF" -> Value.of(Double.POSITIVE_INFINITY);
      case "-.inf", "-.Inf", "-.INF" -> Value.of(Double.NEGATIVE_INFINITY);
      case ".nan", ".NaN", ".NAN" -> Value.of(Double.NaN);
      default ->
          "+-.0123456789".indexOf(text.charAt(0)) >= 0 && text.length() <= LONGEST_NUMBER
              ? number(text)
              : Value.of(text);
    };
  }

  private static Value number(String text) {
    boolean negative = text.startsWith("-");
    String digits = text.substring(negative || text.startsWith("+") ? 1 : 0).replace("_", "");
    if (INTEGER.matcher(text).matches()) {
      return new Value.Int(negative ? integer(digits).negate() : integer(digits));
    }
    if (REAL.matcher(text).matches()) {
      return Value.of((negative ? -1 : 1) * Double.parseDouble(digits));
    }
    if (REAL_IN_BASE_60.matcher(text).matches()) {
      return Value.of((negative ? -1 : 1) * base60(digits).doubleValue());
    }
    return Value.of(text);
  }

  private static BigInteger integer(String digits) {
    if (digits.startsWith("0b")) {
      return new BigInteger(digits.substring(2), 2);
    }
    if (digits.startsWith("0x")) {
      return new BigInteger(digits.substring(2), 16);
    }
    return digits.startsWith("0") ? new BigInteger(digits, 8) : base60(digits).toBigInteger();
  }

  private static BigDecimal base60(String digits) {
    BigDecimal sum = BigDecimal.ZERO;
    for (String place : digits.split(":", -1)) {
      sum = sum.multiply(BigDecimal.valueOf(60)).add(new BigDecimal(place));
    }
    return sum;
  }
}
