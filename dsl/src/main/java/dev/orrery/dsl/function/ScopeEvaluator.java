package dev.orrery.dsl.function;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.EvaluationException;
import dev.orrery.dsl.api.RuntimeFacts;
import dev.orrery.dsl.api.Scope;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Intrinsic;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Evaluates expressions at run time, in one scope. A result that holds calls is evaluated again.
 *
 * @param depth how many calls have led here
 */
public record ScopeEvaluator(Layout layout, RuntimeFacts facts, Scope scope, int depth) {
  private static final int MOST_NESTED_CALLS = 100;

  public Value valueOf(Expression expression) {
    return facts.decrypt(PlanRewriter.replaceCalls(expression, this::resultOf).asWritten());
  }

  private Expression resultOf(Expression.Call call) {
    if (depth > MOST_NESTED_CALLS) {
      throw new EvaluationException(
          "calls lead to further calls more than "
              + MOST_NESTED_CALLS
              + " times, which is probably a cycle");
    }
    try {
      Expression argument = Expression.of(within(scope).valueOf(call.argument()));
      FunctionSignatures.check(call.function(), LiteralRewriter.forChecking(argument));
      return Expression.of(apply(call.function(), argument));
    } catch (EvaluationException e) {
      throw depth > 0
          ? e
          : new EvaluationException(
              "cannot evaluate " + call.asWritten().display() + ": " + e.getMessage());
    }
  }

  private Value apply(Intrinsic function, Expression argument) {
    List<Value> arguments = FunctionSignatures.values(LiteralRewriter.revealed(argument));
    // Only concat and merge may have no arguments, and they need neither of these.
    Value first = arguments.isEmpty() ? Value.none() : arguments.get(0);
    List<Value> rest = arguments.stream().skip(1).toList();
    return switch (function) {
      case CONCAT,
          MERGE,
          STRING_FIND,
          STRING_REPLACE,
          STRING_SPLIT,
          STRING_LOWER,
          STRING_UPPER,
          STRING_JOIN,
          STRING_TOKEN ->
          PureFunctions.apply(function, argument).asWritten();
      case CHECKED -> new ResultCheck(true, ScopeEvaluator::refuse).apply(argument).asWritten();
      case GET_INPUT -> input(first.display(), rest);
      case GET_PROPERTY -> property(first.display(), rest);
      case GET_ATTRIBUTE -> attribute(choice().instance(first.display()), rest);
      case GET_ATTRIBUTES_LIST ->
          new Value.Items(instances(first).stream().map(each -> attribute(each, rest)).toList());
      case GET_ATTRIBUTES_DICT -> attributes(instances(first), rest);
      default -> new OutsideFunctions(facts).apply(function, arguments);
    };
  }

  private static void refuse(Diagnostic problem) {
    throw new EvaluationException(problem.message());
  }

  private Value input(String name, List<Value> path) {
    Optional<Value> given = layout.topology().inputs().get(name);
    Value input =
        given.orElseThrow(() -> new EvaluationException("no input is named '" + name + "'"));
    ScopeEvaluator here = within(scope);
    return here.valueOf(
        PathLookup.into(Expression.parse(input), path, here::resultOf)
            .orElseThrow("the input '" + name + "'"));
  }

  private Value property(String reference, List<Value> path) {
    Node node = choice().node(reference);
    Optional<String> instance = choice().find(reference).map(NodeInstance::id);
    ScopeEvaluator there = within(instance.map(Scope::node).orElse(Scope.deployment()));
    return there.valueOf(
        PathLookup.into(node, path, there::resultOf).orElseThrow("node '" + node.id() + "'"));
  }

  private Value attribute(NodeInstance instance, List<Value> path) {
    ScopeEvaluator there = within(Scope.node(instance.id()));
    return runtimeProperty(instance, path)
        .or(() -> identity(instance, path))
        .map(Expression::parse)
        .or(() -> PathLookup.into(layout.nodeOf(instance), path, there::resultOf).found())
        .map(there::valueOf)
        .orElse(Value.none());
  }

  /** An index from the end depends on the whole list, so the whole list is read. */
  private Optional<Value> runtimeProperty(NodeInstance instance, List<Value> path) {
    List<Value> fixed =
        path.stream()
            .takeWhile(step -> !(step instanceof Value.Int index && index.value().signum() < 0))
            .toList();
    return facts
        .runtimeProperty(instance.id(), new ValuePath(fixed))
        .flatMap(
            value -> PathLookup.into(value, FunctionSignatures.after(fixed.size(), path)).found())
        .map(found -> found.asWritten())
        .filter(value -> !(value instanceof Value.Null));
  }

  private Optional<Value> identity(NodeInstance instance, List<Value> path) {
    return switch (path.size() == 1 ? path.get(0).display() : "") {
      case "node_instance_id" -> Optional.of(Value.of(instance.id()));
      case "node_instance_index" -> Optional.of(Value.of(instance.index()));
      case "node_instance_state" -> Optional.of(Value.of(facts.state(instance.id())));
      default -> Optional.empty();
    };
  }

  private Value attributes(List<NodeInstance> instances, List<Value> paths) {
    Map<String, Value> byInstance = new LinkedHashMap<>();
    for (NodeInstance instance : instances) {
      Map<String, Value> byPath = new LinkedHashMap<>();
      for (Value written : paths) {
        Expression path = Expression.of(written);
        byPath.put(
            FunctionSignatures.dotted(path), attribute(instance, FunctionSignatures.values(path)));
      }
      byInstance.put(instance.id(), new Value.Dict(byPath));
    }
    return new Value.Dict(byInstance);
  }

  private List<NodeInstance> instances(Value reference) {
    return layout.instancesOf(choice().node(reference.display()).id());
  }

  private InstanceChoice choice() {
    return new InstanceChoice(layout, scope);
  }

  private ScopeEvaluator within(Scope other) {
    return new ScopeEvaluator(layout, facts, other, depth + 1);
  }
}
