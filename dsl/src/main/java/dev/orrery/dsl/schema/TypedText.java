package dev.orrery.dsl.schema;

import dev.orrery.dsl.api.Values;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.yaml.Scalars;
import java.math.BigInteger;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads text from a command line as a value of a declared type. */
public final class TypedText {
  private static final Pattern WHOLE = Pattern.compile("[-+]?[0-9]+");
  private static final Pattern DECIMAL =
      Pattern.compile("[-+]?([0-9]+\\.?[0-9]*|\\.[0-9]+)([eE][-+]?[0-9]+)?");
  private static final Pattern BARE_NAMES = Pattern.compile("[^-\\[{,].*");
  private static final Pattern COMMA = Pattern.compile("\\s*,\\s*");

  private TypedText() {}

  /** Numbers are decimal here: whoever types 010 for a port does not mean 8. */
  public static Value read(Parameter parameter, String text) {
    String type = parameter.fields().isPresent() ? "dict" : parameter.type().orElse("string");
    String bare = text.strip();
    if (parameter.listsNames() && BARE_NAMES.matcher(bare).matches()) {
      return new Value.Items(COMMA.splitAsStream(bare).map(Value::of).toList());
    }
    Optional<Value> value =
        switch (type) {
          case "integer" -> whole(bare);
          case "float" ->
              whole(bare)
                  .or(
                      () ->
                          Optional.of(bare)
                              .filter(DECIMAL.asMatchPredicate())
                              .map(digits -> Value.of(Double.parseDouble(digits))));
          case "boolean" -> Optional.of(Scalars.resolve(bare.toLowerCase(Locale.ROOT)));
          case "list", "dict" ->
              bare.isEmpty() ? Optional.empty() : Values.parse(bare, "text").result();
          default -> Optional.empty();
        };
    return value
        .filter(read -> Primitives.fits(type, Expression.of(read)))
        .orElseGet(() -> Value.of(text));
  }

  private static Optional<Value> whole(String text) {
    return WHOLE.matcher(text).matches()
        ? Optional.of(new Value.Int(new BigInteger(text)))
        : Optional.empty();
  }
}
