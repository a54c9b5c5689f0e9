package dev.orrery.api;

import dev.orrery.dsl.api.Parameters;
import dev.orrery.dsl.api.WrittenValue;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.value.Value;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;

/** Inputs for a deployment, or parameters for a workflow. Of two with one name, the later wins. */
public final class Arguments {
  private final Value.Dict values;
  private final Set<String> untyped;

  /** For the values that came from YAML or JSON, their {@link WrittenValue#spelling}. */
  private final Value.Dict spellings;

  /** The same arguments with their files read as YAML 1.2, once that makes a difference. */
  private final Optional<Arguments> forTosca;

  private Arguments(
      Value.Dict values, Set<String> untyped, Value.Dict spellings, Optional<Arguments> forTosca) {
    this.forTosca = forTosca;
    this.values = values;
    this.untyped = untyped;
    this.spellings = spellings;
  }

  public static Arguments none() {
    return of(Value.Dict.EMPTY);
  }

  public static Arguments of(Value.Dict values) {
    return new Arguments(values, Set.of(), Value.Dict.EMPTY, Optional.empty());
  }

  /** As a form or {@code cfy} sends them: each string is {@linkplain #withText typed-in text}. */
  public static Arguments ofTexts(Value.Dict values) {
    Set<String> texts =
        values.entries().entrySet().stream()
            .filter(each -> each.getValue() instanceof Value.Text)
            .map(Map.Entry::getKey)
            .collect(Collectors.toSet());
    return new Arguments(values, texts, Value.Dict.EMPTY, Optional.empty());
  }

  public Arguments with(String name, Value value) {
    return withAll(new Value.Dict(Map.of(name, value)));
  }

  public Arguments withAll(Value.Dict others) {
    Set<String> rest = new HashSet<>(untyped);
    rest.removeAll(others.entries().keySet());
    Map<String, Value> spelled = new LinkedHashMap<>(spellings.entries());
    spelled.keySet().removeAll(others.entries().keySet());
    return new Arguments(
        values.withAll(others),
        rest,
        new Value.Dict(spelled),
        forTosca.map(same -> same.withAll(others)));
  }

  /**
   * Adds text as someone typed it, which takes the type that is declared for {@code name}, or else
   * that of its default.
   */
  public Arguments withText(String name, String text) {
    Set<String> more = new HashSet<>(untyped);
    more.add(name);
    return new Arguments(
        values.with(name, Value.of(text)),
        more,
        spellings.without(name),
        forTosca.map(same -> same.withText(name, text)));
  }

  /**
   * Adds the entries of an inputs file. What is declared as a string stays as it was written.
   *
   * @throws IllegalArgumentException if the file holds no dict
   */
  public Arguments withWritten(WrittenValue file) {
    if (file.value() instanceof Value.Dict others && file.spelling() instanceof Value.Dict more) {
      Arguments all = withAll(others);
      Optional<Arguments> other = forTosca.or(() -> file.inYaml12().map(differs -> this));
      return new Arguments(
          all.values,
          all.untyped,
          all.spellings.withAll(more),
          other.map(same -> same.withWritten(file.forTosca())));
    }
    throw new IllegalArgumentException("expected a dict, but found: " + file.value().kind());
  }

  /** The values, with typed-in text read as declared. One name stands for a list of one. */
  public Value.Dict typedBy(Map<String, Parameter> declared) {
    return typedBy(declared, Parameter::fromText);
  }

  /** The same, in the version of YAML that the plan's language has. */
  public Value.Dict typedBy(Map<String, Parameter> declared, Plan plan) {
    return plan.isTosca()
        ? forTosca.orElse(this).typedBy(declared, Parameters::fromToscaText)
        : typedBy(declared);
  }

  private Value.Dict typedBy(
      Map<String, Parameter> declared, BiFunction<Parameter, String, Value> reading) {
    Map<String, Value> typed = new LinkedHashMap<>(values.entries());
    typed.replaceAll(
        (name, value) -> {
          Parameter parameter = declared.get(name);
          if (parameter == null) {
            return value;
          }
          if (value instanceof Value.Text text
              && (untyped.contains(name) || parameter.listsNames())) {
            return reading.apply(parameter, text.value());
          }
          return spellings
              .get(name)
              .map(spelling -> new WrittenValue(value, spelling).as(parameter))
              .orElse(value);
        });
    return new Value.Dict(typed);
  }
}
