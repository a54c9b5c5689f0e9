package dev.orrery.dsl.function;

import dev.orrery.dsl.api.EvaluationException;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Intrinsic;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringTokenizer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The functions whose result depends on their arguments alone. */
final class PureFunctions {
  private static final int LONGEST_TEXT = 16 << 20;

  private PureFunctions() {}

  /** The result, or the call itself while an argument that it needs holds a call. */
  static Expression apply(Intrinsic function, Expression argument) {
    if (function == Intrinsic.MERGE
        && FunctionSignatures.of(argument).stream().noneMatch(Expression.Call.class::isInstance)) {
      Map<String, Expression> merged = new LinkedHashMap<>();
      FunctionSignatures.of(argument).forEach(each -> merged.putAll(each.asDict().orElseThrow()));
      return Expression.dict(merged);
    }
    return argument instanceof Expression.Literal literal
        ? Expression.of(keepingMarks(function, literal.value()))
        : new Expression.Call(function, argument);
  }

  /**
   * What is computed from a sensitive value is sensitive; from one that is still encrypted,
   * unknown.
   */
  private static Value keepingMarks(Intrinsic function, Value argument) {
    return Sensitives.encryptedIn(argument)
        .orElseGet(
            () -> {
              Value result =
                  onText(
                      function,
                      FunctionSignatures.values(Expression.of(Sensitives.reveal(argument))));
              return Sensitives.isIn(argument) ? Sensitives.mark(result) : result;
            });
  }

  private static Value onText(Intrinsic function, List<Value> arguments) {
    List<String> texts = arguments.stream().map(PureFunctions::text).toList();
    return switch (function) {
      case CONCAT -> join("", texts);
      case STRING_LOWER -> Value.of(texts.get(0).toLowerCase(Locale.ROOT));
      case STRING_UPPER -> Value.of(texts.get(0).toUpperCase(Locale.ROOT));
      case STRING_FIND -> find(texts.get(0), texts.get(1));
      case STRING_REPLACE ->
          join(
              texts.get(2),
              pieces(
                  texts.get(0),
                  texts.get(1),
                  texts.size() > 3 ? Double.parseDouble(texts.get(3)) : -1));
      case STRING_SPLIT ->
          split(texts.get(0), texts.get(1), FunctionSignatures.after(2, arguments));
      case STRING_JOIN ->
          join(
              texts.size() > 1 ? texts.get(1) : "",
              ((Value.Items) arguments.get(0)).values().stream().map(PureFunctions::text).toList());
      case STRING_TOKEN ->
          pick(
              "tokens",
              Collections.list(new StringTokenizer(texts.get(0), texts.get(1))),
              FunctionSignatures.after(2, arguments));
      default -> throw new IllegalArgumentException(function + " needs more than its arguments");
    };
  }

  /** Scalars read as Python prints them, which is what blueprints have come to expect. */
  private static String text(Value value) {
    if (value instanceof Value.Bool bool) {
      return bool.value() ? "True" : "False";
    }
    return value instanceof Value.Null ? "None" : value.display();
  }

  private static Value join(String separator, List<String> parts) {
    if (parts.stream().mapToLong(part -> (long) part.length() + separator.length()).sum()
        > LONGEST_TEXT) {
      throw new EvaluationException("the result is longer than " + LONGEST_TEXT + " characters");
    }
    return Value.of(String.join(separator, parts));
  }

  private static Value find(String text, String part) {
    int index = text.indexOf(part);
    return Value.of(index < 0 ? -1 : text.codePointCount(0, index));
  }

  private static Value split(String text, String separator, List<Value> index) {
    if (separator.isEmpty()) {
      throw new EvaluationException("the separator is empty");
    }
    return pick("parts", pieces(text, separator, -1), index);
  }

  /** The item at the index, or the whole list if there is none. */
  private static Value pick(String noun, List<?> items, List<Value> index) {
    Value list = new Value.Items(items.stream().map(each -> Value.of(each.toString())).toList());
    return PathLookup.into(list, index).orElseThrow("the list of " + noun).asWritten();
  }

  /**
   * The text between the first {@code cuts} separators; between all of them, if that is negative.
   */
  private static List<String> pieces(String text, String separator, double cuts) {
    List<String> pieces = new ArrayList<>();
    Matcher found = Pattern.compile(separator, Pattern.LITERAL).matcher(text);
    int start = 0;
    while ((cuts < 0 || pieces.size() < cuts) && found.find()) {
      pieces.add(text.substring(start, found.start()));
      start = found.end();
    }
    pieces.add(text.substring(start));
    return pieces;
  }
}
