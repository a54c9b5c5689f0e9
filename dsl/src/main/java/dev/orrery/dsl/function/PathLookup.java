package dev.orrery.dsl.function;

import dev.orrery.dsl.api.EvaluationException;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * How far a path of keys and indexes leads into a value. A negative index counts from the end.
 *
 * @param reached what stands at the end of the path, or where the path broke off
 * @param taken how many of the steps could be taken
 */
record PathLookup(Expression reached, List<Value> path, int taken) {
  /** Follows the path. A call on the way is replaced by what {@code evaluate} makes of it. */
  static PathLookup into(
      Expression root, List<Value> path, Function<Expression.Call, Expression> evaluate) {
    Expression here = root;
    for (int taken = 0; taken < path.size(); taken++) {
      if (here instanceof Expression.Call call) {
        here = evaluate.apply(call);
      }
      Optional<Expression> next = child(here, path.get(taken));
      if (next.isEmpty()) {
        return new PathLookup(here, path, taken);
      }
      here = next.get();
    }
    return new PathLookup(here, path, path.size());
  }

  static PathLookup into(Value root, List<Value> path) {
    return into(Expression.of(root), path, call -> call);
  }

  /** Follows a path whose first step is the name of one of the node's properties. */
  static PathLookup into(
      Node node, List<Value> path, Function<Expression.Call, Expression> evaluate) {
    Expression property = node.properties().get(path.get(0).display());
    if (property == null) {
      return new PathLookup(Expression.dict(node.properties()), path, 0);
    }
    PathLookup below = into(property, FunctionSignatures.after(1, path), evaluate);
    return new PathLookup(below.reached, path, below.taken + 1);
  }

  private static Optional<Expression> child(Expression parent, Value step) {
    if (parent instanceof Expression.Literal literal
        && literal.value() instanceof Value.Dict dict) {
      return dict.get(step.display()).map(Expression::of);
    }
    if (parent instanceof Expression.Dict dict) {
      return Optional.ofNullable(dict.entries().get(step.display()));
    }
    List<Expression> items = parent.asList().orElse(List.of());
    if (step instanceof Value.Int index && index.value().bitLength() < Integer.SIZE) {
      int position = index.value().intValue() + (index.value().signum() < 0 ? items.size() : 0);
      return position >= 0 && position < items.size()
          ? Optional.of(items.get(position))
          : Optional.empty();
    }
    return Optional.empty();
  }

  Optional<Expression> found() {
    return taken == path.size() ? Optional.of(reached) : Optional.empty();
  }

  /** Whether the rest of the path lies behind a call that has no value yet. */
  boolean blocked() {
    return found().isEmpty() && reached instanceof Expression.Call;
  }

  Expression orElseThrow(String owner) {
    return found().orElseThrow(() -> new EvaluationException(message(owner)));
  }

  String message(String owner) {
    return owner + " has nothing at '" + new ValuePath(path.subList(0, taken + 1)) + "'";
  }

  String missingStep() {
    return path.get(taken).display();
  }

  /** The keys that could have been taken where the path broke off. */
  Set<String> choices() {
    return reached.asDict().orElse(Map.of()).keySet();
  }
}
