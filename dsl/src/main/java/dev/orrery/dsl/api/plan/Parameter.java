package dev.orrery.dsl.api.plan;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.schema.TypedText;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A declared input, workflow parameter or field of a data type.
 *
 * @param itemType the type of each item, when this is a list
 * @param fields the fields of its type, when that is a data type
 * @param required whether it is a mistake to have neither a value nor a default
 */
public record Parameter(
    Optional<String> type,
    Optional<String> itemType,
    Optional<Map<String, Parameter>> fields,
    Optional<Expression> defaultValue,
    boolean required,
    List<Constraint> constraints,
    Presentation presentation) {
  public Parameter {
    fields = fields.map(OrderedCopies::copyOf);
    constraints = List.copyOf(constraints);
  }

  /**
   * How a form shows a parameter.
   *
   * @param display hints for a text area, as written
   */
  public record Presentation(
      Optional<String> description, Optional<String> label, boolean hidden, Value.Dict display) {
    public static final Presentation PLAIN =
        new Presentation(Optional.empty(), Optional.empty(), false, Value.Dict.EMPTY);
  }

  /** Types whose values name something that a manager holds. They are checked as strings are. */
  public static final List<String> REFERENCE_TYPES =
      List.of(
          "blueprint_id",
          "deployment_id",
          "capability_value",
          "scaling_group",
          "node_id",
          "node_type",
          "node_instance",
          "secret_key",
          "operation_name");

  /** An optional parameter that takes any value. */
  public static final Parameter ANY = plain(Optional.empty(), Optional.empty(), false);

  /** An optional parameter of a primitive type. Its default may be {@link Value#none()}. */
  public static Parameter of(String type, Value defaultValue) {
    return plain(Optional.of(type), Optional.empty(), false)
        .withDefault(Optional.of(Expression.of(defaultValue)));
  }

  /** A parameter of a primitive type that must be given. */
  public static Parameter mandatory(String type) {
    return plain(Optional.of(type), Optional.empty(), true);
  }

  /** An optional list, empty by default, of items of a primitive type. */
  public static Parameter listOf(String itemType) {
    return plain(Optional.of("list"), Optional.of(itemType), false)
        .withDefault(Optional.of(Expression.list(List.of())));
  }

  /** One with no fields, default, constraints or description. */
  public static Parameter plain(
      Optional<String> type, Optional<String> itemType, boolean required) {
    return new Parameter(
        type,
        itemType,
        Optional.empty(),
        Optional.empty(),
        required,
        List.of(),
        Presentation.PLAIN);
  }

  /** The same, with this default in place of its own. */
  public Parameter withDefault(Optional<Expression> other) {
    return new Parameter(type, itemType, fields, other, required, constraints, presentation);
  }

  /** The same, with these constraints in place of its own. */
  public Parameter withConstraints(List<Constraint> others) {
    return new Parameter(type, itemType, fields, defaultValue, required, others, presentation);
  }

  /** Whether it lists names, such as those of nodes. Text such as {@code a,b} is such a list. */
  public boolean listsNames() {
    return itemType.filter(REFERENCE_TYPES::contains).isPresent();
  }

  /** What the parameter is for. */
  public Optional<String> description() {
    return presentation.description();
  }

  /** Whether its value is kept from view. */
  public boolean hidden() {
    return presentation.hidden();
  }

  /**
   * The value that text from a command line means for this parameter's type, or else for that of
   * its default. Text that does not fit stays text, and so does text for a string.
   */
  public Value fromText(String text) {
    return TypedText.read(this, text);
  }
}
