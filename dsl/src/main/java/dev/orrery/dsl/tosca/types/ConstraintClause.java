package dev.orrery.dsl.tosca.types;

import dev.orrery.dsl.api.plan.Constraint;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.schema.ConstraintCheck;
import dev.orrery.dsl.schema.ConstraintOperator;
import dev.orrery.dsl.schema.ValueSchema;
import dev.orrery.dsl.tosca.syntax.FunctionCall;
import dev.orrery.dsl.yaml.Yaml;
import dev.orrery.dsl.yaml.YamlNodes;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Constraint clauses such as {@code in_range: [1, 4]}, as the constraints of every dialect. */
public final class ConstraintClause {
  private static final String SCHEMA = "schema";
  private static final List<String> OPERATORS =
      List.of(
          "equal",
          "greater_than",
          "greater_or_equal",
          "less_than",
          "less_or_equal",
          "in_range",
          "valid_values",
          "length",
          "min_length",
          "max_length",
          "pattern",
          SCHEMA);

  private ConstraintClause() {}

  /** A filter gives one clause, a list of them, or a value to be equal to. */
  public static List<Yaml> inFilter(Yaml given) {
    if (given instanceof Yaml.Mapping && FunctionCall.in(given).isEmpty()) {
      return List.of(given);
    }
    boolean areClauses =
        given instanceof Yaml.Sequence
            && given.items().stream().allMatch(Yaml.Mapping.class::isInstance);
    return areClauses ? given.items() : List.of(YamlNodes.under("equal", given));
  }

  /** Reports what is wrong with a clause on a field, if the field is known. */
  public static void check(
      Yaml clause, Optional<FieldDefinition> field, ValueCheck values, DiagnosticReport report) {
    if (clause instanceof Yaml.Mapping && clause.entries().size() != 1) {
      report.error("invalid-constraint", clause.span(), "a constraint has one operator");
    }
    String type = field.flatMap(FieldDefinition::type).orElse("");
    for (Yaml.Entry entry : clause.entries()) {
      Optional<String> expected = expectedInsteadOf(entry, type);
      if (!OPERATORS.contains(entry.name())) {
        report.unknown("constraint", entry.key(), OPERATORS);
      } else if (expected.isPresent()) {
        report.error(
            "invalid-constraint",
            entry.value().span(),
            "'%s' takes %s",
            entry.name(),
            expected.get());
      } else if (entry.name().equals(SCHEMA)) {
        report.warning(
            ConstraintCheck.UNSUPPORTED,
            entry.span(),
            "the constraint 'schema' is not supported, so values are not held to it");
      } else if (field.isPresent()) {
        for (Yaml operand : operands(entry, type)) {
          values.complete(operand, field.get(), "the operand of '" + entry.name() + "'", true);
        }
      }
    }
  }

  private static Optional<String> expectedInsteadOf(Yaml.Entry clause, String type) {
    Yaml operand = VersionValues.kept(clause.value(), type);
    if (FunctionCall.isIn(operand)) {
      return Optional.empty();
    }
    boolean isCount = operand.toValue() instanceof Value.Int count && count.value().signum() >= 0;
    return switch (clause.name()) {
      case "in_range" ->
          Optional.of("a list of its lower and its upper end")
              .filter(any -> operand.items().size() != 2 || isBackwards(operand.items(), type));
      case "valid_values" ->
          Optional.of("a list").filter(any -> !(operand instanceof Yaml.Sequence));
      case "length", "min_length", "max_length" -> Optional.of("a count").filter(any -> !isCount);
      case "pattern" -> ConstraintOperator.PATTERN.expectedInsteadOf(operand.toValue());
      default -> Optional.of("a value").filter(any -> operand.isNull());
    };
  }

  private static boolean isBackwards(List<Yaml> ends, String type) {
    Function<Yaml, Value> ordered =
        end -> end instanceof Yaml.Mapping ? Value.of(end.display()) : end.toValue();
    return !ends.get(1).isText("UNBOUNDED")
        && new Constraint("less_than", ordered.apply(ends.get(0)), Optional.empty())
            .admits(ordered.apply(ends.get(1)), type);
  }

  /** Those that must be of the field's own type. */
  private static List<Yaml> operands(Yaml.Entry clause, String type) {
    List<Yaml> items = clause.value().items();
    return switch (clause.name()) {
      case "in_range" ->
          type.equals("range")
              ? List.of()
              : items.stream().filter(end -> !end.isText("UNBOUNDED")).toList();
      // On a list, people name the values that its items may have.
      case "valid_values" -> type.equals("list") ? List.of() : items;
      case "length", "min_length", "max_length", "pattern" -> List.of();
      default -> List.of(clause.value());
    };
  }

  /** Those that are well formed, and can be decided with no function's help. */
  public static List<Constraint> constraints(List<Yaml> clauses, String type) {
    return supported(clauses)
        .filter(entry -> !FunctionCall.isIn(entry.value()))
        .filter(entry -> expectedInsteadOf(entry, type).isEmpty())
        .map(entry -> new Constraint(entry.name(), operandOf(entry, type), Optional.empty()))
        .toList();
  }

  private static Stream<Yaml.Entry> supported(List<Yaml> clauses) {
    return clauses.stream()
        .flatMap(clause -> clause.entries().stream())
        .filter(entry -> OPERATORS.contains(entry.name()) && !entry.name().equals(SCHEMA));
  }

  /** A pattern speaks of the whole value. */
  private static Value operandOf(Yaml.Entry clause, String type) {
    if (!clause.name().equals("pattern")) {
      return VersionValues.kept(clause.value(), type).toValue();
    }
    String text = clause.value().display();
    boolean anchored = text.endsWith("$") && !text.endsWith("\\$") && !text.contains("|");
    return Value.of(anchored ? text : "(?:" + text + ")$");
  }

  /** Those whose operand a function gives. */
  public static List<Yaml.Entry> computed(List<Yaml> clauses) {
    return supported(clauses).filter(entry -> FunctionCall.isIn(entry.value())).toList();
  }

  /** What a value fails to be, as in "must be at least 3". */
  public static List<String> broken(List<Yaml> clauses, String type, Value value) {
    return ValueSchema.broken(constraints(clauses, type), type, value);
  }
}
