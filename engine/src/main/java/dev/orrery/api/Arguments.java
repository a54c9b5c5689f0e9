package dev.orrery.api;

import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.value.Value;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Inputs for a deployment, or parameters for a workflow. Of two with one name, the later wins. */
public final class Arguments {
  private final Value.Dict values;
  private final Set<String> untyped;

  private Arguments(Value.Dict values, Set<String> untyped) {
    this.values = values;
    this.untyped = untyped;
  }

  public static Arguments none() {
    return of(Value.Dict.EMPTY);
  }

  public static Arguments of(Value.Dict values) {
    return new Arguments(values, Set.of());
  }

  public Arguments with(String name, Value value) {
    return withAll(new Value.Dict(Map.of(name, value)));
  }

  public Arguments withAll(Value.Dict others) {
    Set<String> rest = new HashSet<>(untyped);
    rest.removeAll(others.entries().keySet());
    return new Arguments(values.withAll(others), rest);
  }

  /** Adds text as someone typed it, which takes the type that is declared for {@code name}. */
  public Arguments withText(String name, String text) {
    Set<String> more = new HashSet<>(untyped);
    more.add(name);
    return new Arguments(values.with(name, Value.of(text)), more);
  }

  /** The values, with typed-in text read as declared. One name stands for a list of one. */
  public Value.Dict typedBy(Map<String, Parameter> declared) {
    Map<String, Value> typed = new LinkedHashMap<>(values.entries());
    typed.replaceAll(
        (name, value) -> {
          Parameter parameter = declared.get(name);
          return parameter != null
                  && (untyped.contains(name)
                      || (value instanceof Value.Text && parameter.listsNames()))
              ? parameter.fromText(value.display())
              : value;
        });
    return new Value.Dict(typed);
  }
}
