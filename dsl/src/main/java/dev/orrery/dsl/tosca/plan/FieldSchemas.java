package dev.orrery.dsl.tosca.plan;

import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Intrinsic;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.schema.ValueSchema;
import dev.orrery.dsl.tosca.types.ConstraintClause;
import dev.orrery.dsl.tosca.types.FieldDefinition;
import dev.orrery.dsl.tosca.types.ToscaType;
import dev.orrery.dsl.tosca.types.ValueCheck;
import dev.orrery.dsl.yaml.Yaml;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Writes a field as a {@link ValueSchema}.
 *
 * @param operands compiles the operand of a constraint that holds a function
 */
record FieldSchemas(ValueCheck values, Function<Yaml, Expression> operands) {
  /** A data type may hold itself, and a schema is written out whole. */
  private static final int DEEPEST = 4;

  Expression of(FieldDefinition field, String label, boolean fromText) {
    Map<String, Expression> schema = keysOf(field, 0);
    schema.put(ValueSchema.LABEL, Expression.text(label));
    if (fromText) {
      schema.put(ValueSchema.FROM_TEXT, Expression.of(Value.of(true)));
    }
    return Expression.dict(schema);
  }

  private Map<String, Expression> keysOf(FieldDefinition declared, int depth) {
    FieldDefinition field = values.flattened(declared);
    Map<String, Expression> schema = new LinkedHashMap<>();
    values.sharedType(field).ifPresent(type -> schema.put(ValueSchema.TYPE, Expression.text(type)));
    List<Expression> constraints = constraintsOf(field);
    if (!constraints.isEmpty()) {
      schema.put(ValueSchema.CONSTRAINTS, Expression.list(constraints));
    }
    if (depth < DEEPEST) {
      field.entries().ifPresent(each -> schema.put(ValueSchema.ENTRIES, part(each, depth)));
      field.keys().ifPresent(each -> schema.put(ValueSchema.KEYS, part(each, depth)));
      values
          .structureOf(field)
          .ifPresent(type -> schema.put(ValueSchema.FIELDS, fields(type, depth)));
    }
    return schema;
  }

  private Expression part(FieldDefinition field, int depth) {
    return Expression.dict(keysOf(field, depth + 1));
  }

  private Expression fields(ToscaType type, int depth) {
    Map<String, Expression> fields = new LinkedHashMap<>();
    type.properties()
        .forEach(
            (name, field) -> {
              Map<String, Expression> schema = keysOf(field, depth + 1);
              if (field.required() && field.value().isEmpty()) {
                schema.put(ValueSchema.REQUIRED, Expression.of(Value.of(true)));
              }
              fields.put(name, Expression.dict(schema));
            });
    return Expression.dict(fields);
  }

  private List<Expression> constraintsOf(FieldDefinition field) {
    return Stream.concat(
            ConstraintClause.constraints(field.constraints(), field.type().orElse("")).stream()
                .map(
                    each ->
                        List.of(Expression.text(each.operator()), Expression.of(each.argument()))),
            ConstraintClause.computed(field.constraints()).stream()
                .map(each -> List.of(Expression.text(each.name()), operandOf(each))))
        .map(Expression::list)
        .toList();
  }

  /** A pattern speaks of the whole value. */
  private Expression operandOf(Yaml.Entry clause) {
    Expression operand = operands.apply(clause.value());
    return clause.name().equals("pattern") && operand instanceof Expression.Call
        ? new Expression.Call(
            Intrinsic.CONCAT,
            Expression.list(List.of(Expression.text("(?:"), operand, Expression.text(")$"))))
        : operand;
  }
}
