package dev.orrery.dsl.schema;

import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.report.MessageText;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The types that need no definition. */
public final class PrimitiveTypes {

  public static final List<String> NAMES =
      Stream.concat(
              Stream.of(
                  "string", "textarea", "integer", "float", "boolean", "list", "dict", "regex"),
              Parameter.REFERENCE_TYPES.stream())
          .toList();

  private PrimitiveTypes() {}

  /** Whether the value may be of this type. A call may be of any, and anything is a string. */
  public static boolean fits(String type, Expression value) {
    if (value instanceof Expression.Call) {
      return true;
    }
    String kind = kindOf(value);
    return switch (type) {
      case "integer", "boolean", "list", "dict" -> kind.equals(type);
      case "float" -> kind.equals("float") || kind.equals("integer");
      case "regex" ->
          value.asWritten() instanceof Value.Text text
              && PythonPatterns.compile(text.value()).isPresent();
      case "range" -> kind.equals("list");
      default -> MeasuredTypes.fits(type, value.asWritten());
    };
  }

  /** The same names as {@link Value#kind()}, and "call". */
  public static String kindOf(Expression value) {
    if (value instanceof Expression.Literal literal) {
      return literal.value().kind();
    }
    if (value instanceof Expression.Call) {
      return "call";
    }
    return value instanceof Expression.Items ? "list" : "dict";
  }

  /** The end of a sentence about a value that does not fit: "must be an integer, not a list". */
  public static String mismatch(String type, Expression value) {
    String kind = kindOf(value);
    Optional<String> form = MeasuredTypes.formOf(type);
    if (form.isPresent()) {
      return "must be "
          + form.get()
          + (value instanceof Expression.Literal && !kind.equals("string")
              ? ", not " + MessageText.a(kind)
              : "");
    }
    return type.equals("regex") && kind.equals("string")
        ? "must be a valid regular expression"
        : "must be " + MessageText.a(type) + ", not " + MessageText.a(kind);
  }
}
