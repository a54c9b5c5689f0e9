package dev.orrery.dsl.api.plan;

import dev.orrery.dsl.api.value.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A value that may hold function calls. Whatever holds no call is one {@link Literal}. */
public sealed interface Expression {
  /** A literal text. */
  static Expression text(String text) {
    return of(Value.of(text));
  }

  /** The value itself, even where it looks like a call. */
  static Expression of(Value value) {
    return new Literal(value);
  }

  /** A list of the given items. */
  static Expression list(List<Expression> items) {
    Items list = new Items(items);
    return list.items().stream().allMatch(Literal.class::isInstance) ? of(list.asWritten()) : list;
  }

  /** A map of the given entries. */
  static Expression dict(Map<String, Expression> entries) {
    Dict dict = new Dict(entries);
    return entries.values().stream().allMatch(Literal.class::isInstance)
        ? of(dict.asWritten())
        : dict;
  }

  /** Reads a value in which each map whose one key is a function's name is a call. */
  static Expression parse(Value value) {
    if (value instanceof Value.Items list) {
      return list(list.values().stream().map(Expression::parse).toList());
    }
    if (value instanceof Value.Dict dict) {
      Map<String, Expression> entries = new LinkedHashMap<>();
      dict.entries().forEach((key, entry) -> entries.put(key, parse(entry)));
      return callOrDict(entries);
    }
    return of(value);
  }

  /** A call if the one key is a function's name, else a map. */
  static Expression callOrDict(Map<String, Expression> entries) {
    if (entries.size() == 1) {
      Map.Entry<String, Expression> only = entries.entrySet().iterator().next();
      Optional<Intrinsic> function = Intrinsic.named(only.getKey());
      if (function.isPresent()) {
        return new Call(function.get(), only.getValue());
      }
    }
    return dict(entries);
  }

  /** Each of the expressions {@linkplain #asWritten() as written}. */
  static Value.Dict asWritten(Map<String, Expression> expressions) {
    Map<String, Value> written = new LinkedHashMap<>();
    expressions.forEach((key, entry) -> written.put(key, entry.asWritten()));
    return new Value.Dict(written);
  }

  /** This expression as a blueprint would write it: each call is a map with one key. */
  Value asWritten();

  /** The items, if this is a list, whether or not they hold calls. */
  default Optional<List<Expression>> asList() {
    if (this instanceof Literal literal && literal.value() instanceof Value.Items list) {
      return Optional.of(list.values().stream().map(Expression::of).toList());
    }
    return this instanceof Items list ? Optional.of(list.items()) : Optional.empty();
  }

  /** The entries, if this is a map, whether or not they hold calls. */
  default Optional<Map<String, Expression>> asDict() {
    if (this instanceof Literal literal && literal.value() instanceof Value.Dict dict) {
      Map<String, Expression> entries = new LinkedHashMap<>();
      dict.entries().forEach((key, entry) -> entries.put(key, of(entry)));
      return Optional.of(entries);
    }
    return this instanceof Dict dict ? Optional.of(dict.entries()) : Optional.empty();
  }

  /** A value with no call in it. */
  record Literal(Value value) implements Expression {
    @Override
    public Value asWritten() {
      return value;
    }
  }

  /** A list with a call somewhere in it; made by {@link Expression#list}. */
  record Items(List<Expression> items) implements Expression {
    public Items {
      items = List.copyOf(items);
    }

    @Override
    public Value asWritten() {
      return new Value.Items(items.stream().map(item -> item.asWritten()).toList());
    }
  }

  /** A map with a call somewhere in it; made by {@link Expression#dict}. */
  record Dict(Map<String, Expression> entries) implements Expression {
    public Dict {
      entries = OrderedCopies.copyOf(entries);
    }

    @Override
    public Value asWritten() {
      return Expression.asWritten(entries);
    }
  }

  /** A call. Several arguments are one list. */
  record Call(Intrinsic function, Expression argument) implements Expression {
    @Override
    public Value asWritten() {
      return function == Intrinsic.CHECKED
          ? argument.asList().orElseThrow().get(0).asWritten()
          : new Value.Dict(Map.of(function.written(), argument.asWritten()));
    }
  }
}
