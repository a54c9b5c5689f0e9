package dev.orrery.dsl.schema;

import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Intrinsic;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Marks what is sensitive in a value, once that has been checked in clear. */
public record SensitiveMarker(Secrecy secrecy) {
  /** The value of an input, a parameter or a property, with its marks. */
  public Expression of(String name, boolean hidden, Expression value) {
    return marked(value, secrecy.covers(name, hidden));
  }

  /** The value that these keys and indexes lead to, with its marks. */
  public Expression at(List<Value> path, Expression value) {
    return marked(
        value,
        path.stream().anyMatch(step -> step instanceof Value.Text key && covers(key.value())));
  }

  /** The value, with the marks that it had as it was given. */
  static Value restored(Value value, Value given) {
    if (!Sensitives.isIn(given)) {
      return value;
    }
    if (value instanceof Value.Dict dict) {
      Map<String, Value> entries = new LinkedHashMap<>(dict.entries());
      entries.replaceAll((key, entry) -> restored(entry, partOf(given, Value.of(key))));
      return new Value.Dict(entries);
    }
    return value instanceof Value.Items items
        ? new Value.Items(
            IntStream.range(0, items.values().size())
                .mapToObj(i -> restored(items.values().get(i), partOf(given, Value.of(i))))
                .toList())
        : Sensitives.mark(value);
  }

  private static Value partOf(Value given, Value step) {
    return new ValuePath(List.of(step)).find(given).orElse(Value.none());
  }

  private Expression marked(Expression value, boolean whole) {
    if (value instanceof Expression.Call call) {
      return marked(call, whole);
    }
    if (value instanceof Expression.Items list) {
      return Expression.list(list.items().stream().map(item -> marked(item, whole)).toList());
    }
    if (value instanceof Expression.Dict dict) {
      Map<String, Expression> entries = new LinkedHashMap<>(dict.entries());
      entries.replaceAll((key, entry) -> marked(entry, whole || covers(key)));
      return Expression.dict(entries);
    }
    return Expression.of(marked(value.asWritten(), whole));
  }

  private Expression marked(Expression.Call call, boolean whole) {
    if (call.function() == Intrinsic.CHECKED) {
      List<Expression> valueAndSchema = call.argument().asList().orElseThrow();
      return new Expression.Call(
          call.function(),
          Expression.list(List.of(marked(valueAndSchema.get(0), whole), valueAndSchema.get(1))));
    }
    return readsByName(call.function())
        ? call
        : new Expression.Call(call.function(), marked(call.argument(), whole));
  }

  /** What does not change is not copied. */
  @SuppressWarnings("ReferenceEquality")
  private Value marked(Value value, boolean whole) {
    if (value instanceof Value.Dict dict) {
      Value.Dict changed = dict;
      for (Map.Entry<String, Value> entry : dict.entries().entrySet()) {
        String key = entry.getKey();
        boolean isCall =
            dict.entries().size() == 1
                && Intrinsic.named(key).filter(SensitiveMarker::readsByName).isPresent();
        if (!isCall) {
          Value part = marked(entry.getValue(), whole || covers(key));
          changed = part == entry.getValue() ? changed : changed.with(key, part);
        }
      }
      return changed;
    }
    if (value instanceof Value.Items items) {
      List<Value> parts = new ArrayList<>(items.values());
      boolean same = true;
      for (int i = 0; i < parts.size(); i++) {
        Value part = marked(parts.get(i), whole);
        same &= parts.set(i, part) == part;
      }
      return same ? items : new Value.Items(parts);
    }
    return whole || (value instanceof Value.Text text && secrecy.coversText(text.value()))
        ? Sensitives.mark(value)
        : value;
  }

  private boolean covers(String key) {
    return secrecy.covers(key, false);
  }

  /** Its arguments are names, and its result has marks of its own. */
  private static boolean readsByName(Intrinsic function) {
    return function.needsRuntime()
        || function == Intrinsic.GET_INPUT
        || function == Intrinsic.GET_PROPERTY;
  }
}
