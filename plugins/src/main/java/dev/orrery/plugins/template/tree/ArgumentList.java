package dev.orrery.plugins.template.tree;

import dev.orrery.plugins.template.value.Arguments;
import dev.orrery.plugins.template.value.Dict;
import dev.orrery.plugins.template.value.Iteration;
import dev.orrery.plugins.template.value.TemplateException;
import dev.orrery.plugins.template.value.Types;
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
    List<Expression> positional,
    Map<String, Expression> named,
    Optional<Expression> morePositional,
    Optional<Expression> moreNamed) {
  public static ArgumentList of(Expression... positional) {
    return new ArgumentList(List.of(positional), Map.of(), Optional.empty(), Optional.empty());
  }

  Arguments evaluate(Scope scope) {
    List<Object> values = new ArrayList<>();
    positional.forEach(argument -> values.add(argument.evaluate(scope)));
    morePositional.ifPresent(more -> values.addAll(Iteration.list(more.evaluate(scope))));
    Map<String, Object> byName = new LinkedHashMap<>();
    named.forEach((name, argument) -> byName.put(name, argument.evaluate(scope)));
    if (moreNamed.isPresent()) {
      for (Dict.Entry entry : Dict.from(moreNamed.get().evaluate(scope)).entries()) {
        if (byName.put(Types.text(entry.key()), entry.value()) != null) {
          throw new TemplateException("the argument '%s' is given twice".formatted(entry.key()));
        }
      }
    }
    return new Arguments(values, byName);
  }
}
