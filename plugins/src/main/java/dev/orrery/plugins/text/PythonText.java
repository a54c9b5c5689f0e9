package dev.orrery.plugins.text;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.orrery.dsl.api.value.Value;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.function.Function;

/** Values as Python prints them, which is what Cloudify's scripts and templates expect to see. */
public final class PythonText {
  private PythonText() {}

  /** As {@code str(value)}. */
  public static String str(Value value) {
    return value instanceof Value.Text text ? text.value() : repr(value);
  }

  /** As {@code repr(value)}. */
  public static String repr(Value value) {
    if (value instanceof Value.Text text) {
      String plain = text.value();
      return quoted(plain, plain.contains("'") && !plain.contains("\"") ? '"' : '\'', false);
    } else if (value instanceof Value.Bool bool) {
      return bool.value() ? "True" : "False";
    } else if (value instanceof Value.Real real) {
      return repr(real.value());
    } else if (value instanceof Value.Null) {
      return "None";
    }
    return composite(value, PythonText::repr);
  }

  private static String repr(double number) {
    if (!Double.isFinite(number)) {
      return Double.isNaN(number) ? "nan" : number > 0 ? "inf" : "-inf";
    }
    if (number == 0) {
      return Double.toString(number);
    }
    // Before Java 19, Double.toString does not always give the shortest digits.
    BigDecimal digits = new BigDecimal(NumberOutput.toString(number, true)).stripTrailingZeros();
    int exponent = digits.precision() - digits.scale() - 1;
    if (exponent >= -4 && exponent < 16) {
      return digits.setScale(Math.max(1, digits.scale())).toPlainString();
    }
    return digits.scaleByPowerOfTen(-exponent).toPlainString()
        + (exponent < 0 ? "e-" : "e+")
        + (Math.abs(exponent) < 10 ? "0" : "")
        + Math.abs(exponent);
  }

  /** As {@code json.dumps(value)}. */
  public static String json(Value value) {
    if (value instanceof Value.Text text) {
      return quoted(text.value(), '"', true);
    } else if (value instanceof Value.Real real && Double.isFinite(real.value())) {
      return repr(real.value());
    }
    return composite(value, PythonText::json);
  }

  private static String composite(Value value, Function<Value, String> part) {
    if (value instanceof Value.Items items) {
      return items.values().stream().map(part).collect(joining(", ", "[", "]"));
    } else if (value instanceof Value.Dict dict) {
      return dict.entries().entrySet().stream()
          .map(entry -> part.apply(Value.of(entry.getKey())) + ": " + part.apply(entry.getValue()))
          .collect(joining(", ", "{", "}"));
    }
    return value.display();
  }

  private static String quoted(String text, char quote, boolean json) {
    StringBuilder out = new StringBuilder().append(quote);
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      int named = (json ? "\n\r\t\b\f" : "\n\r\t").indexOf(c);
      if (c == quote || c == '\\') {
        out.append('\\').append(c);
      } else if (named >= 0) {
        out.append('\\').append("nrtbf".charAt(named));
      } else if (json && (c < ' ' || c > '~')) {
        out.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else if (Character.isISOControl(c)) {
        out.append("\\x").append(HexFormat.of().toHexDigits((byte) c));
      } else {
        out.append(c);
      }
    }
    return out.append(quote).toString();
  }
}
