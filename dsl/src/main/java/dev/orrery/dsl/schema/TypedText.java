package dev.orrery.dsl.schema;

import dev.orrery.dsl.api.WrittenValue;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.yaml.PlainScalars;
import dev.orrery.dsl.yaml.YamlVersion;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads what someone typed by a parameter's type, or else by that of its default. */
public final class TypedText {
  /** Longer runs of digits are text: reading them as a number takes quadratic time. */
  private static final Pattern WHOLE = Pattern.compile("[-+]?[0-9]{1,1000}");

  private static final Pattern DECIMAL =
      Pattern.compile("[-+]?([0-9]++\\.?[0-9]*+|\\.[0-9]++)([eE][-+]?[0-9]++)?");

  /** With no type to say otherwise, 007 may be a code and 3.10 a version. */
  private static final Pattern LOSES_A_ZERO =
      Pattern.compile("0++[1-9][0-9]*+|[0-9]++\\.[0-9]*[1-9]0++");

  private static final Pattern BARE_NAMES = Pattern.compile("(?s)[^-\\[{,].*");
  private static final Pattern COMMA = Pattern.compile("\\s*[,\\n]\\s*");
  private static final Set<String> NOT_TEXT =
      Set.of("integer", "float", "boolean", "list", "range", "dict");

  /** A declared boolean refuses these. With no type to refuse them, "0" would be true. */
  private static final Map<String, Boolean> SHORT_BOOLEANS =
      Map.of("0", false, "n", false, "f", false, "1", true, "y", true, "t", true);

  private TypedText() {}

  /** Numbers are decimal here: whoever types 010 for a port does not mean 8. */
  public static Value read(Parameter parameter, String text) {
    return read(parameter, text, YamlVersion.V1_1);
  }

  /** The same, with a list or a dict in this version of YAML. */
  public static Value read(Parameter parameter, String text, YamlVersion version) {
    String type = typeOf(parameter).orElse("string");
    String bare = text.strip();
    if (parameter.listsNames() && BARE_NAMES.matcher(bare).matches()) {
      return new Value.Items(COMMA.splitAsStream(bare).map(Value::of).toList());
    }
    Optional<Value> value =
        switch (type) {
          case "integer", "float" -> number(parameter, bare);
          case "boolean" -> Optional.of(bool(parameter, bare.toLowerCase(Locale.ROOT)));
          case "list", "range", "dict" -> structure(parameter, bare, version);
          default -> constrained(parameter, text);
        };
    return value
        .filter(read -> PrimitiveTypes.fits(type, Expression.of(read)))
        .orElseGet(() -> Value.of(text));
  }

  /** Reads a value from YAML or JSON: a string keeps its spelling, and a number may have quotes. */
  public static Value readWritten(Parameter parameter, Value value, Value spelling) {
    if (value instanceof Value.Dict dict && spelling instanceof Value.Dict spellings) {
      Map<String, Parameter> fields = parameter.fields().orElse(Map.of());
      Map<String, Value> entries = new LinkedHashMap<>(dict.entries());
      entries.replaceAll(
          (name, entry) ->
              readWritten(
                  fields.getOrDefault(name, Parameter.ANY),
                  entry,
                  spellings.get(name).orElse(Value.none())));
      return new Value.Dict(entries);
    }
    if (value instanceof Value.Items items
        && spelling instanceof Value.Items spellings
        && items.values().size() == spellings.values().size()) {
      Parameter item = itemOf(parameter);
      return new Value.Items(
          IntStream.range(0, items.values().size())
              .mapToObj(i -> readWritten(item, items.values().get(i), spellings.values().get(i)))
              .toList());
    }
    if (value instanceof Value.Text quoted && cannotBeText(parameter)) {
      return read(parameter, quoted.value());
    }
    return spelling instanceof Value.Text text
            && wantsText(parameter, value, text)
            && (admits(parameter, text) || !admits(parameter, value))
        ? text
        : value;
  }

  private static boolean cannotBeText(Parameter parameter) {
    return parameter.type().filter(Set.of("integer", "float")::contains).isPresent()
        || typeOf(parameter).equals(Optional.of("boolean"));
  }

  private static boolean wantsText(Parameter parameter, Value value, Value.Text spelling) {
    if (typeOf(parameter).filter(type -> !NOT_TEXT.contains(type)).isEmpty()) {
      return false;
    }
    if (parameter.type().isEmpty()) {
      // It may hold anything, so only what would not read as it was written becomes text.
      return !value.display().equalsIgnoreCase(spelling.value());
    }
    // Cloudify lets a string be anything, and blueprints declare switches so. "false" is true.
    return !(value instanceof Value.Bool && kindOfDefault(parameter).equals("boolean"));
  }

  private static Optional<String> typeOf(Parameter parameter) {
    if (parameter.fields().isPresent()) {
      return Optional.of("dict");
    }
    return parameter
        .type()
        .or(
            () ->
                switch (kindOfDefault(parameter)) {
                  case "null", "call" -> Optional.empty();
                  case "integer" -> Optional.of("float");
                  default -> Optional.of(kindOfDefault(parameter));
                });
  }

  private static String kindOfDefault(Parameter parameter) {
    return parameter.defaultValue().map(PrimitiveTypes::kindOf).orElse("null");
  }

  /** A list's constraints are on its items, if it names their type. */
  private static Parameter itemOf(Parameter list) {
    return Parameter.plain(list.itemType(), Optional.empty(), true)
        .withConstraints(list.itemType().isPresent() ? list.constraints() : List.of());
  }

  private static Optional<Value> number(Parameter parameter, String text) {
    if (parameter.type().isEmpty() && LOSES_A_ZERO.matcher(text).matches()) {
      return Optional.empty();
    }
    if (WHOLE.matcher(text).matches()) {
      return Optional.of(new Value.Int(new BigInteger(text)));
    }
    return Optional.of(text)
        .filter(DECIMAL.asMatchPredicate())
        .map(Double::valueOf)
        .filter(Double::isFinite)
        .map(Value::of);
  }

  private static Value bool(Parameter parameter, String word) {
    Boolean brief = SHORT_BOOLEANS.get(word);
    return brief != null && parameter.type().isEmpty()
        ? Value.of(brief)
        : PlainScalars.resolve(word);
  }

  private static Optional<Value> structure(Parameter parameter, String text, YamlVersion version) {
    return WrittenValue.parse(text, "text")
        .result()
        .map(read -> version == YamlVersion.V1_2 ? read.forTosca() : read)
        .filter(read -> !text.isEmpty() && Sensitives.encryptedIn(read.value()).isEmpty())
        .map(read -> read.as(parameter));
  }

  /** The number or boolean, where constraints such as {@code valid_values: [1, 2]} ask for one. */
  private static Optional<Value> constrained(Parameter parameter, String text) {
    return admits(parameter, Value.of(text))
        ? Optional.empty()
        : Optional.of(PlainScalars.resolve(text))
            .filter(value -> value.display().equals(text) && admits(parameter, value));
  }

  private static boolean admits(Parameter parameter, Value value) {
    Expression given = Expression.of(value);
    return PrimitiveTypes.fits(parameter.type().orElse("string"), given)
        && ConstraintCheck.check("", parameter, given).isEmpty();
  }
}
