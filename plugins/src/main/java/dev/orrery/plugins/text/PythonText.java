package dev.orrery.plugins.text;

import static java.util.stream.Collectors.joining;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import java.util.HexFormat;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Values as Python prints them, which is what Cloudify's scripts and templates expect to see. */
public final class PythonText {
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{C}\\p{Z}]");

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
    } else if (value instanceof Value.Null) {
      return "None";
    }
    return composite(value, PythonText::repr);
  }

  /** As {@code json.dumps(value)}, but always valid: see {@link ValueJson#plain}. */
  public static String json(Value value) {
    if (value instanceof Value.Text text) {
      return quoted(text.value(), '"', true);
    }
    return value instanceof Value.Real
        ? ValueJson.plain(value)
        : composite(value, PythonText::json);
  }

  /** As {@code json.dumps(value)}, with the NaN and Infinity that only Python reads. */
  public static String dumps(Value value) {
    if (value instanceof Value.Real real && !Double.isFinite(real.value())) {
      return Double.toString(real.value());
    }
    return value instanceof Value.Text ? json(value) : composite(value, PythonText::dumps);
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
    for (int i = 0; i < text.length(); ) {
      int c = json ? text.charAt(i) : text.codePointAt(i);
      i += Character.charCount(c);
      int named = (json ? "\n\r\t\b\f" : "\n\r\t").indexOf(c);
      if (c == quote || c == '\\') {
        out.append('\\').appendCodePoint(c);
      } else if (named >= 0) {
        out.append('\\').append("nrtbf".charAt(named));
      } else if (c >= ' ' && c <= '~') {
        out.appendCodePoint(c);
      } else if (json) {
        out.append("\\u").append(HexFormat.of().toHexDigits((char) c));
      } else {
        String character = Character.toString(c);
        out.append(UNPRINTABLE.matcher(character).matches() ? escape(c) : character);
      }
    }
    return out.append(quote).toString();
  }

  /** A character as {@code \xe9}, or in one of the two longer forms. */
  public static String escape(int c) {
    return (c <= 0xFF ? "\\x%02x" : c <= 0xFFFF ? "\\u%04x" : "\\U%08x").formatted(c);
  }
}
