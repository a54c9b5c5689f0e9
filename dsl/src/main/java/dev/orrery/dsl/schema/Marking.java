package dev.orrery.dsl.schema;

import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Marks what is sensitive in an input or a parameter, once that has been checked in clear. */
public record Marking(Secrecy secrecy) {
  /**
   * The value, with its marks. Calls are left as they are: their results have marks of their own.
   *
   * @param given the value as it came, whose marks it keeps
   */
  public Expression of(String name, boolean hidden, Expression value, Optional<Value> given) {
    return marked(value, secrecy.covers(name, hidden), given.orElse(Value.none()));
  }

  private Expression marked(Expression value, boolean whole, Value given) {
    if (value instanceof Expression.Call) {
      return value;
    }
    Optional<Map<String, Expression>> entries = value.asDict();
    if (entries.isPresent()) {
      Map<String, Expression> marked = new LinkedHashMap<>(entries.get());
      marked.replaceAll(
          (key, entry) ->
              marked(entry, whole || secrecy.covers(key, false), partOf(given, Value.of(key))));
      return Expression.dict(marked);
    }
    Optional<List<Expression>> items = value.asList();
    if (items.isPresent()) {
      return Expression.list(
          IntStream.range(0, items.get().size())
              .mapToObj(i -> marked(items.get().get(i), whole, partOf(given, Value.of(i))))
              .toList());
    }
    return whole || given instanceof Value.Sensitive
        ? Expression.of(Sensitives.mark(value.asWritten()))
        : value;
  }

  private static Value partOf(Value given, Value step) {
    return new ValuePath(List.of(step)).find(given).orElse(Value.none());
  }
}
