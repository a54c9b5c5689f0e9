package dev.orrery.plugins.template.tree;

import dev.orrery.plugins.template.builtin.MemberLookup;
import dev.orrery.plugins.template.value.BoundedOutput;
import dev.orrery.plugins.template.value.CallArguments;
import dev.orrery.plugins.template.value.LazyAttributes;
import dev.orrery.plugins.template.value.PythonCallable;
import dev.orrery.plugins.template.value.PythonDict;
import dev.orrery.plugins.template.value.PythonSequence.Tuple;
import dev.orrery.plugins.template.value.TemplateException;
import dev.orrery.plugins.template.value.Undefined;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * A macro, or the body of a {@code call}.
 *
 * @param extras which of {@code caller}, {@code varargs} and {@code kwargs} it uses, and so accepts
 */
public record Macro(
    String name,
    List<String> parameters,
    Map<String, JinjaExpression> defaults,
    Set<String> extras,
    ScopedBody body) {
  /** The macro as a value, which sees the variables of the scope where it is defined. */
  PythonCallable in(VariableScope scope) {
    return new Closure(this, scope);
  }

  private record Closure(Macro macro, VariableScope outer)
      implements PythonCallable, LazyAttributes {
    @Override
    public Object call(CallArguments arguments) {
      return outer.budget().call(out -> macro.run(outer.inner(macro.body), arguments, out));
    }

    @Override
    public Object get(String name) {
      return switch (name) {
        case "name" -> macro.name;
        case "arguments" -> new Tuple(List.copyOf(macro.parameters));
        case "caller" -> macro.extras.contains("caller");
        case "catch_varargs" -> macro.extras.contains("varargs");
        case "catch_kwargs" -> macro.extras.contains("kwargs");
        default -> MemberLookup.missing(this, name);
      };
    }
  }

  private void run(VariableScope scope, CallArguments arguments, BoundedOutput out) {
    List<Object> positional = arguments.positional();
    Map<String, Object> named = new LinkedHashMap<>(arguments.named());
    List<String> defaulted = new ArrayList<>();
    for (int i = 0; i < parameters.size(); i++) {
      String parameter = parameters.get(i);
      Object value = i < positional.size() ? positional.get(i) : named.remove(parameter);
      scope.set(parameter, value == null ? Undefined.named(parameter) : value);
      if (value == null) {
        defaulted.add(parameter);
      }
    }
    int taken = Math.min(parameters.size(), positional.size());
    setExtras(scope, positional.subList(taken, positional.size()), named);
    for (String parameter : defaulted) {
      JinjaExpression value = defaults.get(parameter);
      if (value != null) {
        scope.set(parameter, value.evaluate(scope));
      }
    }
    ScopedBody.run(body.statements(), scope, out);
  }

  private void setExtras(VariableScope scope, List<Object> positional, Map<String, Object> named) {
    if (extras.contains("caller")) {
      scope.set(
          "caller", Objects.requireNonNullElse(named.remove("caller"), Undefined.named("caller")));
    }
    if (extras.contains("varargs")) {
      scope.set("varargs", new Tuple(positional));
    } else if (!positional.isEmpty()) {
      throw new TemplateException(
          "the macro '%s' takes at most %d arguments".formatted(name, parameters.size()));
    }
    if (extras.contains("kwargs")) {
      scope.set("kwargs", PythonDict.of(new CallArguments(List.of(), named)));
    } else if (!named.isEmpty()) {
      throw new TemplateException(
          "the macro '%s' does not take '%s', or has it already"
              .formatted(name, named.keySet().iterator().next()));
    }
  }
}
