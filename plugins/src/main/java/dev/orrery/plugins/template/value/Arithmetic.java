package dev.orrery.plugins.template.value;

import dev.orrery.plugins.template.value.Sequence.Items;
import dev.orrery.plugins.template.value.Sequence.Range;
import dev.orrery.plugins.template.value.Sequence.Tuple;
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
      Limits.characters((long) first.length() + second.length());
      return first + second;
    } else if (Types.isText(left) && Types.isText(right)) {
      return new Markup(
          new Output().add(Markup.escape(left).text()).add(Markup.escape(right).text()).toString());
    } else if (left instanceof Sequence first
        && right instanceof Sequence second
        && !(left instanceof Range)
        && first.getClass() == second.getClass()) {
      Limits.items((long) first.items().size() + second.items().size());
      List<Object> both = new ArrayList<>(first.items());
      both.addAll(second.items());
      return like(first, both);
    }
    return areIntegers("+", left, right)
        ? bounded(Numbers.integer(left).add(Numbers.integer(right)))
        : (Object) (Numbers.real(left) + Numbers.real(right));
  }

  public static Object subtract(Object left, Object right) {
    return areIntegers("-", left, right)
        ? bounded(Numbers.integer(left).subtract(Numbers.integer(right)))
        : (Object) (Numbers.real(left) - Numbers.real(right));
  }

  public static Object multiply(Object left, Object right) {
    if (isRepeatable(left) && Numbers.isInteger(right)) {
      return repeat(left, Numbers.index(right));
    } else if (isRepeatable(right) && Numbers.isInteger(left)) {
      return repeat(right, Numbers.index(left));
    }
    return areIntegers("*", left, right)
        ? bounded(Numbers.integer(left).multiply(Numbers.integer(right)))
        : (Object) (Numbers.real(left) * Numbers.real(right));
  }

  public static double divide(Object left, Object right) {
    boolean integers = areIntegers("/", left, right);
    checkDivisor(right);
    if (integers && Types.truthy(left) && !(fitsFloat(left) && fitsFloat(right))) {
      return Numbers.finite(
          Numbers.exact(left).divide(Numbers.exact(right), PRECISE).doubleValue());
    }
    return Numbers.real(left) / Numbers.real(right);
  }

  public static Object floorDivide(Object left, Object right) {
    if (areIntegers("//", left, right)) {
      BigInteger rest = Numbers.integer(remainder(left, right));
      return Numbers.integer(left).subtract(rest).divide(Numbers.integer(right));
    }
    checkDivisor(right);
    double dividend = Numbers.real(left);
    double divisor = Numbers.real(right);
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
      BigInteger divisor = Numbers.integer(right);
      BigInteger rest = Numbers.integer(left).remainder(divisor);
      return rest.signum() == -divisor.signum() ? rest.add(divisor) : rest;
    }
    double divisor = Numbers.real(right);
    double rest = Numbers.real(left) % divisor;
    if (rest == 0) {
      return Math.copySign(0, divisor);
    }
    return (rest < 0) == (divisor < 0) ? rest : rest + divisor;
  }

  public static Object power(Object base, Object exponent) {
    if (areIntegers("**", base, exponent) && Numbers.index(exponent) >= 0) {
      BigInteger number = Numbers.integer(base);
      Limits.bits((number.abs().bitLength() - 1L) * Numbers.index(exponent));
      return bounded(number.pow(Numbers.integer(exponent).intValueExact()));
    }
    return power(Numbers.real(base), Numbers.real(exponent));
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
    return Numbers.finite(
        whole && base != 0 && Math.abs(exponent) < 1000
            ? new BigDecimal(base).pow((int) exponent, PRECISE).doubleValue()
            : Math.pow(base, exponent));
  }

  public static Object negate(Object value) {
    return Numbers.isInteger(value)
        ? Numbers.integer(value).negate()
        : (Object) (-Numbers.real(value));
  }

  private static boolean areIntegers(String operator, Object left, Object right) {
    if (!Numbers.isNumber(left) || !Numbers.isNumber(right)) {
      throw mismatch(operator, left, right);
    }
    return Numbers.isInteger(left) && Numbers.isInteger(right);
  }

  static TemplateException mismatch(String operator, Object left, Object right) {
    if (left instanceof Dict.View || right instanceof Dict.View) {
      return TemplateException.unsupported("'" + operator + "' on the keys or items of a dict");
    }
    return new TemplateException(
        "'%s' does not work on %s and %s"
            .formatted(
                operator,
                Types.describe(Undefined.refuse(left)),
                Types.describe(Undefined.refuse(right))));
  }

  private static void checkDivisor(Object divisor) {
    if (!Types.truthy(divisor)) {
      throw new TemplateException("division by zero");
    }
  }

  private static boolean fitsFloat(Object integer) {
    return Numbers.integer(integer).bitLength() <= 53;
  }

  private static BigInteger bounded(BigInteger number) {
    Limits.bits(number.bitLength());
    return number;
  }

  private static boolean isRepeatable(Object value) {
    return Types.isText(value) || value instanceof Items || value instanceof Tuple;
  }

  private static Object repeat(Object value, int times) {
    if (value instanceof Sequence sequence) {
      int size = Limits.items((long) sequence.items().size() * times);
      List<Object> repeated = new ArrayList<>(size);
      while (repeated.size() < size) {
        repeated.addAll(sequence.items());
      }
      return like(sequence, repeated);
    }
    return Markup.like(value, Texts.repeat(Types.text(value), times));
  }

  static Sequence like(Sequence source, List<Object> items) {
    return source instanceof Tuple ? new Tuple(items) : new Items(items);
  }
}
