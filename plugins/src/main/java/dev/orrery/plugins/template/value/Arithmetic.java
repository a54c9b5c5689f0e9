package dev.orrery.plugins.template.value;

import dev.orrery.plugins.template.value.PythonSequence.Items;
import dev.orrery.plugins.template.value.PythonSequence.Range;
import dev.orrery.plugins.template.value.PythonSequence.Tuple;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;

/** Python's operators on numbers, and {@code +} and {@code *} on strings and lists. */
public final class Arithmetic {
  /** Enough digits that the nearest float is that of the exact result. */
  private static final MathContext PRECISE = new MathContext(80);

  private Arithmetic() {}

  public static Object add(Object left, Object right) {
    if (left instanceof String first && right instanceof String second) {
      ValueLimits.characters((long) first.length() + second.length());
      return first + second;
    } else if (PythonTypes.isText(left) && PythonTypes.isText(right)) {
      return new Markup((String) add(Markup.escape(left).text(), Markup.escape(right).text()));
    } else if (left instanceof PythonSequence first
        && right instanceof PythonSequence second
        && !(left instanceof Range)
        && first.getClass() == second.getClass()) {
      ValueLimits.items((long) first.items().size() + second.items().size());
      List<Object> both = new ArrayList<>(first.items());
      both.addAll(second.items());
      return like(first, both);
    }
    return areIntegers("+", left, right)
        ? bounded(NumberValues.integer(left).add(NumberValues.integer(right)))
        : (Object) (NumberValues.real(left) + NumberValues.real(right));
  }

  public static Object subtract(Object left, Object right) {
    return areIntegers("-", left, right)
        ? bounded(NumberValues.integer(left).subtract(NumberValues.integer(right)))
        : (Object) (NumberValues.real(left) - NumberValues.real(right));
  }

  public static Object multiply(Object left, Object right) {
    if (isRepeatable(left) && NumberValues.isInteger(right)) {
      return repeat(left, NumberValues.index(right));
    } else if (isRepeatable(right) && NumberValues.isInteger(left)) {
      return repeat(right, NumberValues.index(left));
    }
    return areIntegers("*", left, right)
        ? bounded(NumberValues.integer(left).multiply(NumberValues.integer(right)))
        : (Object) (NumberValues.real(left) * NumberValues.real(right));
  }

  public static double divide(Object left, Object right) {
    boolean integers = areIntegers("/", left, right);
    checkDivisor(right);
    if (integers && PythonTypes.truthy(left) && !(fitsFloat(left) && fitsFloat(right))) {
      return NumberValues.finite(
          NumberValues.exact(left).divide(NumberValues.exact(right), PRECISE).doubleValue());
    }
    return NumberValues.real(left) / NumberValues.real(right);
  }

  public static Object floorDivide(Object left, Object right) {
    if (areIntegers("//", left, right)) {
      BigInteger rest = NumberValues.integer(remainder(left, right));
      return NumberValues.integer(left).subtract(rest).divide(NumberValues.integer(right));
    }
    checkDivisor(right);
    double dividend = NumberValues.real(left);
    double divisor = NumberValues.real(right);
    double rest = dividend % divisor;
    double whole = (dividend - rest) / divisor - (rest != 0 && (rest < 0) != (divisor < 0) ? 1 : 0);
    if (whole == 0) {
      return Math.copySign(0, dividend / divisor);
    }
    return Math.floor(whole) + (whole - Math.floor(whole) > 0.5 ? 1 : 0);
  }

  /** The remainder has the sign of the divisor. */
  public static Object remainder(Object left, Object right) {
    boolean integers = areIntegers("%", left, right);
    checkDivisor(right);
    if (integers) {
      BigInteger divisor = NumberValues.integer(right);
      BigInteger rest = NumberValues.integer(left).remainder(divisor);
      return rest.signum() == -divisor.signum() ? rest.add(divisor) : rest;
    }
    double divisor = NumberValues.real(right);
    double rest = NumberValues.real(left) % divisor;
    if (rest == 0) {
      return Math.copySign(0, divisor);
    }
    return (rest < 0) == (divisor < 0) ? rest : rest + divisor;
  }

  public static Object power(Object base, Object exponent) {
    if (areIntegers("**", base, exponent) && NumberValues.index(exponent) >= 0) {
      BigInteger number = NumberValues.integer(base);
      ValueLimits.bits((number.abs().bitLength() - 1L) * NumberValues.index(exponent));
      return bounded(number.pow(NumberValues.integer(exponent).intValueExact()));
    }
    return power(NumberValues.real(base), NumberValues.real(exponent));
  }

  private static double power(double base, double exponent) {
    if (!Double.isFinite(base) || !Double.isFinite(exponent)) {
      boolean one = base == 1 || (base == -1 && Double.isInfinite(exponent));
      return one ? 1 : Math.pow(base, exponent);
    } else if (exponent < 0) {
      checkDivisor(base);
    }
    boolean whole = exponent == Math.rint(exponent);
    if (base < 0 && !whole) {
      throw TemplateException.unsupported("a complex number");
    }
    // Math.pow may miss the nearest float, which Python finds.
    return NumberValues.finite(
        whole && base != 0 && Math.abs(exponent) < 1000
            ? new BigDecimal(base).pow((int) exponent, PRECISE).doubleValue()
            : Math.pow(base, exponent));
  }

  public static Object negate(Object value) {
    return NumberValues.isInteger(value)
        ? NumberValues.integer(value).negate()
        : (Object) (-NumberValues.real(value));
  }

  private static boolean areIntegers(String operator, Object left, Object right) {
    if (!NumberValues.isNumber(left) || !NumberValues.isNumber(right)) {
      throw mismatch(operator, left, right);
    }
    return NumberValues.isInteger(left) && NumberValues.isInteger(right);
  }

  static TemplateException mismatch(String operator, Object left, Object right) {
    if (left instanceof PythonDict.View || right instanceof PythonDict.View) {
      return TemplateException.unsupported("'" + operator + "' on the keys or items of a dict");
    }
    return new TemplateException(
        "'%s' does not work on %s and %s"
            .formatted(
                operator,
                PythonTypes.describe(Undefined.refuse(left)),
                PythonTypes.describe(Undefined.refuse(right))));
  }

  private static void checkDivisor(Object divisor) {
    if (!PythonTypes.truthy(divisor)) {
      throw new TemplateException("division by zero");
    }
  }

  private static boolean fitsFloat(Object integer) {
    return NumberValues.integer(integer).bitLength() <= 53;
  }

  private static BigInteger bounded(BigInteger number) {
    ValueLimits.bits(number.bitLength());
    return number;
  }

  private static boolean isRepeatable(Object value) {
    return PythonTypes.isText(value) || value instanceof Items || value instanceof Tuple;
  }

  private static Object repeat(Object value, int times) {
    if (value instanceof PythonSequence sequence) {
      int size = ValueLimits.items((long) sequence.items().size() * times);
      List<Object> repeated = new ArrayList<>(size);
      while (repeated.size() < size) {
        repeated.addAll(sequence.items());
      }
      return like(sequence, repeated);
    }
    return Markup.like(value, PythonStrings.repeat(PythonTypes.text(value), times));
  }

  static PythonSequence like(PythonSequence source, List<Object> items) {
    return source instanceof Tuple ? new Tuple(items) : new Items(items);
  }
}
