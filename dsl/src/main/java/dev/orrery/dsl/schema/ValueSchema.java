package dev.orrery.dsl.schema;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.plan.Constraint;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a function's result must be like: its type, its constraints, and those of its parts. It
 * travels in the plan as a dict with the keys below, of which any may be missing.
 */
public record ValueSchema(Value.Dict stored) {
  public static final String TYPE = "type";

  /** A list of pairs: an operator and its operand. */
  public static final String CONSTRAINTS = "constraints";

  /** A data type's schemas, by name. */
  public static final String FIELDS = "fields";

  /** Set on a field that must have a value. */
  public static final String REQUIRED = "required";

  public static final String ENTRIES = "entries";
  public static final String KEYS = "keys";

  /** How messages name the value. */
  public static final String LABEL = "label";

  /** Set where the value is cut or joined from text, which may then spell a number. */
  public static final String FROM_TEXT = "from_text";

  public String type() {
    return stored.get(TYPE).map(Value::display).orElse("");
  }

  public String label() {
    return stored.get(LABEL).map(Value::display).orElse("the value");
  }

  public boolean has(String flag) {
    return stored.get(flag).filter(Value::truthy).isPresent();
  }

  public Optional<Value.Dict> fields() {
    return stored.get(FIELDS).map(Value.Dict.class::cast);
  }

  public Optional<ValueSchema> keys() {
    return stored.get(KEYS).map(schema -> below(schema, "a key of " + label()));
  }

  public Optional<ValueSchema> item(int index) {
    return stored
        .get(ENTRIES)
        .map(schema -> below(schema, "item %d of %s".formatted(index + 1, label())));
  }

  public Optional<ValueSchema> entry(String key) {
    return fields()
        .flatMap(all -> all.get(key))
        .or(() -> stored.get(ENTRIES))
        .map(schema -> below(schema, "'%s' in %s".formatted(key, label())));
  }

  private ValueSchema below(Value schema, String label) {
    return new ValueSchema(
        ((Value.Dict) schema)
            .with(LABEL, Value.of(label))
            .with(FROM_TEXT, Value.of(has(FROM_TEXT))));
  }

  /** Whether it asks no more than that the value be text. */
  public boolean isAnyText() {
    return type().equals("string") && !has(CONSTRAINTS);
  }

  /** The first constraint that the value breaks. */
  public Optional<Diagnostic> brokenBy(Value value) {
    Stream<Constraint> constraints =
        stored.get(CONSTRAINTS).stream()
            .flatMap(all -> ((Value.Items) all).values().stream())
            .map(pair -> ((Value.Items) pair).values())
            .map(pair -> new Constraint(pair.get(0).display(), pair.get(1), Optional.empty()));
    return constraints
        .flatMap(constraint -> demandOf(constraint, value).stream())
        .findFirst()
        .map(demand -> Diagnostic.error("broken-constraint", label() + " " + demand));
  }

  /** A function may have given the operand, so it may be unset, malformed or sensitive. */
  private Optional<String> demandOf(Constraint given, Value value) {
    Value operand = Sensitives.reveal(given.argument());
    Constraint clear = given.withArgument(operand);
    if (operand instanceof Value.Null || Sensitives.encryptedIn(operand).isPresent()) {
      return Optional.empty();
    } else if (!isWellFormed(clear)) {
      return Optional.of(
          "has the constraint '%s' with a wrong operand".formatted(given.operator()));
    }
    String discreet = "must meet its constraint '%s'".formatted(given.operator());
    return broken(List.of(clear), type(), value).stream()
        .findFirst()
        .map(demand -> Sensitives.isIn(given.argument()) ? discreet : demand);
  }

  private static boolean isWellFormed(Constraint constraint) {
    Value operand = constraint.argument();
    return switch (constraint.operator()) {
      case "in_range" -> operand instanceof Value.Items ends && ends.values().size() == 2;
      case "valid_values" -> operand instanceof Value.Items;
      case "pattern" -> PrimitiveTypes.fits("regex", Expression.of(operand));
      default -> true;
    };
  }

  /** What a value fails to be, as in "must be at least 3". */
  public static List<String> broken(List<Constraint> constraints, String type, Value value) {
    return constraints.stream()
        .flatMap(
            constraint ->
                (namesItems(constraint, value) ? ((Value.Items) value).values() : List.of(value))
                    .stream()
                        .flatMap(each -> ConstraintCheck.demandOf(constraint, type, each).stream())
                        .limit(1))
        .toList();
  }

  /** On a list, people name the values that its items may have. */
  private static boolean namesItems(Constraint constraint, Value value) {
    return value instanceof Value.Items
        && constraint.operator().equals("valid_values")
        && ((Value.Items) constraint.argument())
            .values().stream().noneMatch(Value.Items.class::isInstance);
  }
}
