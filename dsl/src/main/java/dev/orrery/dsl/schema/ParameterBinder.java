package dev.orrery.dsl.schema;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.report.MessageText;
import dev.orrery.dsl.report.SpellingSuggestions;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Matches given values with declared parameters, and gives every parameter its value. */
public record ParameterBinder(
    String noun,
    boolean nullIsADefault,
    Function<String, Optional<Span>> positions,
    Secrecy secrecy,
    DiagnosticReport report) {
  public static Map<String, Expression> inputs(
      Plan plan, Value.Dict given, Secrecy secrecy, DiagnosticReport report) {
    return new ParameterBinder(
            "input", false, name -> plan.origins().of("inputs", name), secrecy, report)
        .bind(plan.inputs(), given);
  }

  public static Map<String, Expression> parameters(
      Map<String, Parameter> declared, Value.Dict given, Secrecy secrecy, DiagnosticReport report) {
    return new ParameterBinder("parameter", true, name -> Optional.empty(), secrecy, report)
        .bind(declared, given);
  }

  private Map<String, Expression> bind(Map<String, Parameter> declared, Value.Dict stored) {
    Value.Dict marked = (Value.Dict) secrecy.decrypt(stored);
    Value.Dict given = Sensitives.reveal(marked);
    Set<String> misspelt = new HashSet<>();
    for (String name : given.entries().keySet()) {
      if (!declared.containsKey(name)) {
        Optional<String> meant = SpellingSuggestions.closest(name, declared.keySet());
        meant.ifPresent(misspelt::add);
        report.add(
            Diagnostic.error("unknown-" + noun, "no " + noun + " is named '" + name + "'")
                .at(positions.apply(meant.orElse(name)))
                .withHint(
                    declared.isEmpty()
                        ? "none is declared"
                        : "the " + noun + "s are " + MessageText.some(declared.keySet()))
                .suggestClosest(name, declared.keySet()));
      }
    }
    Map<String, Expression> bound = new LinkedHashMap<>();
    declared.forEach(
        (name, parameter) -> {
          Optional<Expression> value =
              given.get(name).map(Expression::of).or(() -> fallback(parameter));
          if (value.filter(ExpansionLimit::isTooLarge).isPresent()) {
            report.add(
                Diagnostic.error(
                        "too-large", "the " + noun + " '" + name + "' has " + ExpansionLimit.LIMIT)
                    .at(positions.apply(name)));
          } else if (value.isPresent()) {
            Expression checked =
                checked(
                    name, parameter, given.get(name).map(Expression::parse).orElse(value.get()));
            Expression asGiven =
                marked
                    .get(name)
                    .filter(Sensitives::isIn)
                    .map(it -> Expression.parse(SensitiveMarker.restored(checked.asWritten(), it)))
                    .orElse(checked);
            bound.put(name, new SensitiveMarker(secrecy).of(name, parameter.hidden(), asGiven));
          } else if (!parameter.required()) {
            bound.put(name, Expression.of(Value.none()));
          } else if (!misspelt.contains(name)) {
            Optional<String> about =
                parameter.description().flatMap(text -> text.strip().lines().findFirst());
            report.add(
                Diagnostic.error("missing-" + noun, "the " + noun + " '" + name + "' needs a value")
                    .at(positions.apply(name))
                    .withHint(about.orElse("it is required, and has no default")));
          }
        });
    return bound;
  }

  private Optional<Expression> fallback(Parameter parameter) {
    return parameter
        .defaultValue()
        .filter(value -> nullIsADefault || !isNull(value))
        .or(() -> defaultsOfDataType(parameter));
  }

  private static Optional<Expression> defaultsOfDataType(Parameter parameter) {
    List<Diagnostic> gaps = new ArrayList<>();
    Expression filled =
        new ValueCompleter("", false, (path, gap) -> gaps.add(gap))
            .value(parameter, Expression.of(Value.Dict.EMPTY), Optional.empty());
    return gaps.isEmpty() && filled.asWritten().truthy() ? Optional.of(filled) : Optional.empty();
  }

  private Expression checked(String name, Parameter parameter, Expression value) {
    if (isNull(value)
        && (!parameter.required()
            || fallback(parameter).filter(ParameterBinder::isNull).isPresent())) {
      return value;
    }
    if (Sensitives.encryptedIn(value.asWritten()).isPresent()) {
      return value; // A simulation has no key, and the value was checked when it was stored.
    }
    String owner = "the " + noun + " '" + name + "'";
    List<Diagnostic> problems = new ArrayList<>();
    Expression complete =
        new ValueCompleter(owner, false, (path, problem) -> problems.add(problem.withCode(214)))
            .value(parameter, value, Optional.empty());
    if (problems.isEmpty()) {
      problems.addAll(ConstraintCheck.check(owner, parameter, value));
    }
    problems.forEach(problem -> report.add(problem.at(positions.apply(name))));
    return complete;
  }

  private static boolean isNull(Expression value) {
    return value.equals(Expression.of(Value.none()));
  }
}
