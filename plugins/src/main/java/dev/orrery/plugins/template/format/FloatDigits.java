package dev.orrery.plugins.template.format;

import dev.orrery.plugins.template.value.ValuePrinter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;

/** The digits of a float that is not negative, for each of Python's format types. */
final class FloatDigits {
  private FloatDigits() {}

  /**
   * @param precision negative if none is given
   * @param alternate whether the point and trailing zeros always stay
   */
  static String of(double number, String type, int precision, boolean alternate) {
    if (type.equals("%")) {
      return of(number * 100, "f", precision, alternate) + "%";
    } else if (!type.isEmpty() && Character.isUpperCase(type.charAt(0))) {
      return of(number, type.toLowerCase(Locale.ROOT), precision, alternate)
          .toUpperCase(Locale.ROOT);
    } else if (!Double.isFinite(number)) {
      return ValuePrinter.repr(number);
    }
    BigDecimal exact = new BigDecimal(number);
    int places = precision < 0 ? 6 : precision;
    String digits =
        switch (type) {
          case "f" -> fixed(exact, places);
          case "e" -> scientific(exact, places);
          case "" ->
              precision < 0 ? ValuePrinter.repr(number) : general(exact, places, alternate, true);
          default -> general(exact, places, alternate, false);
        };
    return alternate && !digits.contains(".") ? digits.replaceFirst("(?=e)|$", ".") : digits;
  }

  private static String general(BigDecimal number, int precision, boolean zeros, boolean point) {
    int significant = Math.max(1, precision);
    int exponent = exponent(number, significant);
    boolean fixed = exponent >= -4 && exponent < significant - (point ? 1 : 0);
    String digits =
        fixed ? fixed(number, significant - 1 - exponent) : scientific(number, significant - 1);
    if (!zeros && digits.contains(".")) {
      digits = digits.replaceFirst("\\.?0*(?=e|$)", "");
    }
    return point && fixed && !digits.contains(".") ? digits + ".0" : digits;
  }

  private static String fixed(BigDecimal number, int places) {
    return number.setScale(places, RoundingMode.HALF_EVEN).toPlainString();
  }

  private static String scientific(BigDecimal number, int places) {
    int exponent = exponent(number, places + 1);
    return fixed(number.scaleByPowerOfTen(-exponent), places)
        + String.format(Locale.ROOT, "e%+03d", exponent);
  }

  private static int exponent(BigDecimal number, int significant) {
    BigDecimal rounded = number.round(new MathContext(significant, RoundingMode.HALF_EVEN));
    return rounded.precision() - rounded.scale() - 1;
  }
}
