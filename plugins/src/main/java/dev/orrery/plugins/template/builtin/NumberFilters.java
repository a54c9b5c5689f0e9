package dev.orrery.plugins.template.builtin;

import dev.orrery.plugins.template.format.PercentFormat;
import dev.orrery.plugins.template.value.Arguments;
import dev.orrery.plugins.template.value.Arithmetic;
import dev.orrery.plugins.template.value.Comparison;
import dev.orrery.plugins.template.value.Numbers;
import dev.orrery.plugins.template.value.Printer;
import dev.orrery.plugins.template.value.Sequence.Tuple;
import dev.orrery.plugins.template.value.TemplateException;
import dev.orrery.plugins.template.value.Types;
import dev.orrery.plugins.template.value.Undefined;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Optional;

/** The filters that make or round numbers. */
final class NumberFilters {
  private static final String SIZE_PREFIXES = "KMGTPEZY";

  /** Rounding a float to more places than this, on either side of the point, changes no more. */
  private static final int MOST_PLACES = 5000;

  private NumberFilters() {}

  static void addTo(Functions<Object> filters) {
    filters
        .add("abs", (value, args) -> absolute(value))
        .add("int default base", NumberFilters::toInteger)
        .add(
            "float default",
            (value, args) ->
                toFloat(value).map(Object.class::cast).orElse(args.get("default", 0.0)))
        .add("round precision method", NumberFilters::round)
        .add("filesizeformat binary", (value, args) -> fileSize(value, args.flag("binary")));
  }

  private static Object absolute(Object value) {
    return Numbers.isInteger(value)
        ? Numbers.integer(value).abs()
        : (Object) Math.abs(Numbers.real(value));
  }

  private static Optional<Double> toFloat(Object value) {
    if (Types.isText(Undefined.refuse(value))) {
      return Numbers.parseFloat(Types.text(value));
    }
    return Optional.of(value).filter(Numbers::isNumber).map(Numbers::real);
  }

  private static Object toInteger(Object value, Arguments args) {
    if (Numbers.isNumber(value) && !value.equals(Double.NaN)) {
      return Numbers.exact(value).toBigInteger();
    }
    return Optional.of(value)
        .filter(Types::isText)
        .<Object>flatMap(text -> Numbers.parseInteger(Types.text(text), args.integer("base", 10)))
        .or(() -> toFloat(value).filter(Double::isFinite).map(n -> Numbers.exact(n).toBigInteger()))
        .orElse(args.get("default", BigInteger.ZERO));
  }

  private static Object round(Object value, Arguments args) {
    int places = Math.max(-MOST_PLACES, Math.min(MOST_PLACES, args.integer("precision", 0)));
    return switch (Printer.str(args.get("method", "common"))) {
      case "common" -> toNearest(value, places);
      case "ceil" -> towards(RoundingMode.CEILING, value, places);
      case "floor" -> towards(RoundingMode.FLOOR, value, places);
      default -> throw new TemplateException("the method must be 'common', 'ceil' or 'floor'");
    };
  }

  private static Object toNearest(Object value, int places) {
    if (Numbers.isInteger(value)) {
      return Numbers.exact(value).setScale(places, RoundingMode.HALF_EVEN).toBigInteger();
    }
    double real = Numbers.real(value);
    return Double.isFinite(real)
        ? Math.copySign(
            new BigDecimal(real).setScale(places, RoundingMode.HALF_EVEN).doubleValue(), real)
        : real;
  }

  /** Scales in floats, with their errors, as Jinja does. */
  private static double towards(RoundingMode mode, Object value, int places) {
    Object scale = Arithmetic.power(BigInteger.TEN, Numbers.of(places));
    BigDecimal whole = Numbers.exact(Arithmetic.multiply(value, scale)).setScale(0, mode);
    return Arithmetic.divide(whole.toBigInteger(), scale);
  }

  private static Object fileSize(Object value, boolean binary) {
    double bytes = toFloat(value).orElseThrow(() -> Types.expected("a number", value));
    BigInteger base = Numbers.of(binary ? 1024 : 1000);
    if (bytes < base.intValue()) {
      return bytes == 1 ? "1 Byte" : Numbers.exact(bytes).toBigInteger() + " Bytes";
    }
    int step = 0;
    while (step < SIZE_PREFIXES.length() - 1 && !Comparison.less(bytes, base.pow(step + 2))) {
      step++;
    }
    String prefix = SIZE_PREFIXES.substring(step, step + 1);
    double size = base.doubleValue() * bytes / base.pow(step + 2).doubleValue();
    return PercentFormat.apply(
        "%.1f %sB", Tuple.of(size, binary ? prefix + "i" : prefix.replace('K', 'k')));
  }
}
