package dev.orrery.dsl.api.value;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.math.MathContext;

/** Numbers as Python prints them, which is what blueprints, scripts and templates expect. */
public final class PythonNumbers {
  private PythonNumbers() {}

  /** As {@code repr(number)}: {@code 2.0}, {@code 1e+16}, {@code 1e-05}, {@code inf}. */
  public static String repr(double number) {
    if (!Double.isFinite(number)) {
      return Double.isNaN(number) ? "nan" : number > 0 ? "inf" : "-inf";
    }
    if (number == 0) {
      return Double.toString(number);
    }
    BigDecimal digits = shortest(number);
    int exponent = digits.precision() - digits.scale() - 1;
    if (exponent >= -4 && exponent < 16) {
      return digits.setScale(Math.max(1, digits.scale())).toPlainString();
    }
    return digits.scaleByPowerOfTen(-exponent).toPlainString()
        + (exponent < 0 ? "e-" : "e+")
        + (Math.abs(exponent) < 10 ? "0" : "")
        + Math.abs(exponent);
  }

  private static BigDecimal shortest(double number) {
    // Before Java 19, Double.toString does not always give the shortest digits.
    BigDecimal digits = new BigDecimal(NumberOutput.toString(number, true));
    // Java gives two digits even where one reads back the same, as in 5e-324.
    BigDecimal one = digits.round(new MathContext(1));
    return (Double.parseDouble(one.toString()) == number ? one : digits).stripTrailingZeros();
  }
}
