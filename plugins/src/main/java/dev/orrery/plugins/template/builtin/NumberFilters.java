package dev.orrery.plugins.template.builtin;

import dev.orrery.plugins.template.format.PercentFormat;
import dev.orrery.plugins.template.value.Arithmetic;
import dev.orrery.plugins.template.value.CallArguments;
import dev.orrery.plugins.template.value.Comparison;
import dev.orrery.plugins.template.value.NumberValues;
import dev.orrery.plugins.template.value.PythonSequence.Tuple;
import dev.orrery.plugins.template.value.PythonTypes;
import dev.orrery.plugins.template.value.TemplateException;
import dev.orrery.plugins.template.value.Undefined;
import dev.orrery.plugins.template.value.ValuePrinter;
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

  static void addTo(FunctionTable<Object> filters) {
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
    return NumberValues.isInteger(value)
        ? NumberValues.integer(value).abs()
        : (Object) Math.abs(NumberValues.real(value));
  }

  private static Optional<Double> toFloat(Object value) {
    if (PythonTypes.isText(Undefined.refuse(value))) {
      return NumberValues.parseFloat(PythonTypes.text(value));
    }
    return Optional.of(value).filter(NumberValues::isNumber).map(NumberValues::real);
  }

  private static Object toInteger(Object value, CallArguments args) {
    if (NumberValues.isNumber(value) && !value.equals(Double.NaN)) {
      return NumberValues.exact(value).toBigInteger();
    }
    return Optional.of(value)
        .filter(PythonTypes::isText)
        .<Object>flatMap(
            text -> NumberValues.parseInteger(PythonTypes.text(text), args.integer("base", 10)))
        .or(
            () ->
                toFloat(value)
                    .filter(Double::isFinite)
                    .map(n -> NumberValues.exact(n).toBigInteger()))
        .orElse(args.get("default", BigInteger.ZERO));
  }

  private static Object round(Object value, CallArguments args) {
    int places = Math.max(-MOST_PLACES, Math.min(MOST_PLACES, args.integer("precision", 0)));
    return switch (ValuePrinter.str(args.get("method", "common"))) {
      case "common" -> toNearest(value, places);
      case "ceil" -> towards(RoundingMode.CEILING, value, places);
      case "floor" -> towards(RoundingMode.FLOOR, value, places);
      default -> throw new TemplateException("the method must be 'common', 'ceil' or 'floor'");
    };
  }

  private static Object toNearest(Object value, int places) {
    if (NumberValues.isInteger(value)) {
      return NumberValues.exact(value).setScale(places, RoundingMode.HALF_EVEN).toBigInteger();
    }
    double real = NumberValues.real(value);
    return Double.isFinite(real)
        ? Math.copySign(
            new BigDecimal(real).setScale(places, RoundingMode.HALF_EVEN).doubleValue(), real)
        : real;
  }

  /** Scales in floats, with their errors, as Jinja does. */
  private static double towards(RoundingMode mode, Object value, int places) {
    Object scale = Arithmetic.power(BigInteger.TEN, NumberValues.of(places));
    BigDecimal whole = NumberValues.exact(Arithmetic.multiply(value, scale)).setScale(0, mode);
    return Arithmetic.divide(whole.toBigInteger(), scale);
  }

  private static Object fileSize(Object value, boolean binary) {
    double bytes = toFloat(value).orElseThrow(() -> PythonTypes.expected("a number", value));
    BigInteger base = NumberValues.of(binary ? 1024 : 1000);
    if (bytes < base.intValue()) {
      return bytes == 1 ? "1 Byte" : NumberValues.exact(bytes).toBigInteger() + " Bytes";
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
