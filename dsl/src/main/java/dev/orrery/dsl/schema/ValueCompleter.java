package dev.orrery.dsl.schema;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.report.MessageText;
import dev.orrery.dsl.report.SpellingSuggestions;
import dev.orrery.dsl.yaml.PlainScalars;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Checks the values of one thing against declarations, and fills in their defaults at every depth.
 *
 * @param owner how messages name that thing, such as "node 'web'"
 * @param mayBePartial whether required properties may still be missing, as in a type's default
 */
public record ValueCompleter(String owner, boolean mayBePartial, Problems problems) {
  public static final String WRONG_TYPE = "wrong-type";

  /** Takes each mistake, with the keys that lead to it. The diagnostic has no position yet. */
  public interface Problems {
    void add(List<String> path, Diagnostic problem);
  }

  /** The given properties and the defaults of the others, in the order of their declarations. */
  public Map<String, Expression> properties(
      Map<String, Parameter> declared, Map<String, Expression> given) {
    return fields(declared, given, Map.of(), List.of());
  }

  /** One value. Fields that it lacks come from {@code inherited}, then from its data type. */
  public Expression value(Parameter declared, Expression given, Optional<Expression> inherited) {
    return value(declared, given, inherited, List.of());
  }

  private Expression value(
      Parameter declared, Expression given, Optional<Expression> inherited, List<String> path) {
    if (declared.type().isEmpty()
        || given instanceof Expression.Call
        || (given instanceof Expression.Literal literal
            && literal.value() instanceof Value.Encrypted)) {
      return given;
    }
    String type = declared.fields().isPresent() ? "dict" : declared.type().get();
    if (!PrimitiveTypes.fits(type, given)) {
      problems.add(path, wrongType(declared, type, given, path));
      return given;
    }
    if (declared.fields().isEmpty()) {
      return given;
    }
    return Expression.dict(
        fields(
            declared.fields().get(),
            given.asDict().orElseThrow(),
            inherited.flatMap(Expression::asDict).orElse(Map.of()),
            path));
  }

  private Diagnostic wrongType(
      Parameter declared, String type, Expression given, List<String> path) {
    String subject =
        path.isEmpty() ? owner : "the property '" + String.join(".", path) + "' of " + owner;
    Diagnostic wrong =
        Diagnostic.error(WRONG_TYPE, subject + " " + PrimitiveTypes.mismatch(type, given))
            .withCode(105);
    if (given.asWritten() instanceof Value.Text text
        && PrimitiveTypes.fits(type, Expression.of(PlainScalars.resolve(text.value())))) {
      return wrong.withHint("write it without quotes");
    }
    return declared
        .fields()
        .map(fields -> wrong.withHint("its fields are " + MessageText.some(fields.keySet())))
        .orElse(wrong);
  }

  private Map<String, Expression> fields(
      Map<String, Parameter> declared,
      Map<String, Expression> given,
      Map<String, Expression> inherited,
      List<String> path) {
    Set<String> misspelt = reportUndeclared(declared, given, path);
    Map<String, Expression> defaults = new HashMap<>();
    declared.forEach(
        (name, field) -> field.defaultValue().ifPresent(value -> defaults.put(name, value)));
    defaults.putAll(inherited);
    Expression external =
        given.getOrDefault("use_external_resource", defaults.get("use_external_resource"));
    boolean allOptional = mayBePartial || (external != null && external.asWritten().truthy());

    Map<String, Expression> complete = new LinkedHashMap<>();
    declared.forEach(
        (name, field) -> {
          Expression value = given.getOrDefault(name, defaults.get(name));
          if (value != null) {
            complete.put(
                name,
                value(field, value, Optional.ofNullable(defaults.get(name)), below(path, name)));
          } else if (field.required() && !allOptional && !misspelt.contains(name)) {
            List<String> place = below(path, name);
            problems.add(
                place,
                Diagnostic.error(
                        "missing-property",
                        owner + " needs a value for the property '" + String.join(".", place) + "'")
                    .withCode(107)
                    .withHint("it is required, and has no default"));
          }
        });
    return complete;
  }

  /** Returns the names that were probably meant, which are then not missed as well. */
  private Set<String> reportUndeclared(
      Map<String, Parameter> declared, Map<String, Expression> given, List<String> path) {
    Set<String> meant = new HashSet<>();
    for (String name : given.keySet()) {
      if (!declared.containsKey(name)) {
        List<String> place = below(path, name);
        SpellingSuggestions.closest(name, declared.keySet()).ifPresent(meant::add);
        String message = owner + " has no property '" + String.join(".", place) + "'";
        problems.add(
            place,
            Diagnostic.error("undeclared-property", message)
                .withCode(106)
                .withHint(
                    declared.isEmpty()
                        ? "its type declares none"
                        : "its type declares " + MessageText.some(declared.keySet()))
                .suggestClosest(name, declared.keySet()));
      }
    }
    return meant;
  }

  private static List<String> below(List<String> path, String name) {
    List<String> longer = new ArrayList<>(path);
    longer.add(name);
    return longer;
  }
}
