package dev.orrery.plugins.template.tree;

import dev.orrery.plugins.template.value.CallArguments;
import dev.orrery.plugins.template.value.Iteration;
import dev.orrery.plugins.template.value.PythonDict;
import dev.orrery.plugins.template.value.PythonTypes;
import dev.orrery.plugins.template.value.TemplateException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The arguments of a call, as they are written.
 *
 * @param morePositional what follows {@code *}
 * @param moreNamed what follows {@code **}
 */
public record ArgumentList(
    List<JinjaExpression> positional,
    Map<String, JinjaExpression> named,
    Optional<JinjaExpression> morePositional,
    Optional<JinjaExpression> moreNamed) {
  public static ArgumentList of(JinjaExpression... positional) {
    return new ArgumentList(List.of(positional), Map.of(), Optional.empty(), Optional.empty());
  }

  CallArguments evaluate(VariableScope scope) {
    List<Object> values = new ArrayList<>();
    positional.forEach(argument -> values.add(argument.evaluate(scope)));
    morePositional.ifPresent(more -> values.addAll(Iteration.list(more.evaluate(scope))));
    Map<String, Object> byName = new LinkedHashMap<>();
    named.forEach((name, argument) -> byName.put(name, argument.evaluate(scope)));
    if (moreNamed.isPresent()) {
      for (PythonDict.Entry entry : PythonDict.from(moreNamed.get().evaluate(scope)).entries()) {
        if (byName.put(PythonTypes.text(entry.key()), entry.value()) != null) {
          throw new TemplateException("the argument '%s' is given twice".formatted(entry.key()));
        }
      }
    }
    return new CallArguments(values, byName);
  }
}
