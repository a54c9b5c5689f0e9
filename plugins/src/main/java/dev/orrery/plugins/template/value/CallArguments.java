package dev.orrery.plugins.template.value;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The arguments of a call. Once they are bound to parameters, all of them are named. */
public record CallArguments(List<Object> positional, Map<String, Object> named) {
  public static CallArguments of(Object... positional) {
    return new CallArguments(List.of(positional), Map.of());
  }

  /** Names the positional arguments, and refuses any that no parameter takes. */
  public CallArguments bind(String function, List<String> parameters) {
    if (positional.size() > parameters.size()) {
      throw new TemplateException(
          "'%s' takes at most %d arguments".formatted(function, parameters.size()));
    }
    for (String name : named.keySet()) {
      if (parameters.indexOf(name) < positional.size()) {
        String problem = parameters.contains(name) ? "is given twice" : "is unknown";
        throw new TemplateException(
            "the argument '%s' of '%s' %s".formatted(name, function, problem));
      }
    }
    if (positional.isEmpty()) {
      return this;
    }
    Map<String, Object> bound = new HashMap<>(named);
    for (int i = 0; i < positional.size(); i++) {
      bound.put(parameters.get(i), positional.get(i));
    }
    return new CallArguments(List.of(), bound);
  }

  /** Without the first positional arguments. */
  public CallArguments after(int count) {
    return new CallArguments(positional.subList(count, positional.size()), named);
  }

  public Object get(String name) {
    Object value = named.get(name);
    if (value == null) {
      throw new TemplateException("the argument '%s' is missing".formatted(name));
    }
    return value;
  }

  public Object get(String name, Object otherwise) {
    return named.getOrDefault(name, otherwise);
  }

  /** {@code None} counts as not given. */
  public Optional<Object> optional(String name) {
    return Optional.ofNullable(named.get(name)).filter(value -> value != None.NONE);
  }

  public String text(String name) {
    return PythonTypes.text(get(name));
  }

  public int integer(String name) {
    return NumberValues.index(get(name));
  }

  public int integer(String name, int otherwise) {
    return named.containsKey(name) ? integer(name) : otherwise;
  }

  public boolean flag(String name) {
    return PythonTypes.truthy(get(name, false));
  }
}
