package dev.orrery.dsl.api;

import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Intrinsic;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.function.CallFinder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;

/** What a plan's functions will ask of the world, as far as that is known before they run. */
public final class OutsideReads {
  private static final Expression ENVIRONMENT =
      new Expression.Call(
          Intrinsic.GET_LABEL,
          Expression.of(new Value.Items(List.of(Value.of("csys-obj-parent"), Value.of(0)))));

  private OutsideReads() {}

  /** The deployments whose capabilities it reads, but for those whose id depends on who asks. */
  public static SortedSet<String> deploymentsIn(Plan plan, Evaluator evaluator) {
    Set<Expression> ids = new LinkedHashSet<>();
    CallFinder.in(plan, call -> deploymentReadBy(call).ifPresent(ids::add));
    SortedSet<String> names = new TreeSet<>();
    for (Expression id : ids) {
      try {
        // An id that is sensitive, as by its input's name, is read all the same.
        if (Sensitives.reveal(evaluator.evaluate(id, Scope.deployment()))
            instanceof Value.Text name) {
          names.add(name.value());
        }
      } catch (EvaluationException unknown) {
        // Whoever needs the value is told why there is none.
      }
    }
    return names;
  }

  private static Optional<Expression> deploymentReadBy(Expression.Call call) {
    return switch (call.function()) {
      case GET_CAPABILITY -> call.argument().asList().flatMap(all -> all.stream().findFirst());
      case GET_ENVIRONMENT_CAPABILITY -> Optional.of(ENVIRONMENT);
      default -> Optional.empty();
    };
  }

  /** The secrets that it reads by a literal name. */
  public static SortedSet<String> secretsIn(Plan plan) {
    SortedSet<String> names = new TreeSet<>();
    CallFinder.in(plan, secretNames(names));
    return names;
  }

  public static SortedSet<String> secretsIn(Collection<Expression> expressions) {
    SortedSet<String> names = new TreeSet<>();
    expressions.forEach(each -> CallFinder.in(each, secretNames(names)));
    return names;
  }

  /**
   * Whether its plan or inputs read that secret, or one whose name is worked out when it is read.
   */
  public static boolean mayReadSecret(Topology topology, String name) {
    List<Expression.Call> calls = new ArrayList<>();
    CallFinder.in(topology.plan(), calls::add);
    CallFinder.in(Expression.parse(topology.inputs()), calls::add);
    return calls.stream()
        .filter(call -> call.function() == Intrinsic.GET_SECRET)
        .anyMatch(call -> literalNameIn(call).map(name::equals).orElse(true));
  }

  /** The calls in these that may read a secret: by its name, or by falling back on a property. */
  public static List<Expression.Call> possibleSecretReadsIn(Collection<Expression> expressions) {
    List<Expression.Call> calls = new ArrayList<>();
    expressions.forEach(each -> CallFinder.in(each, calls::add));
    calls.removeIf(
        call ->
            call.function() != Intrinsic.GET_SECRET && call.function() != Intrinsic.GET_ATTRIBUTE);
    return calls;
  }

  private static Consumer<Expression.Call> secretNames(Set<String> found) {
    return call -> {
      if (call.function() == Intrinsic.GET_SECRET) {
        literalNameIn(call).ifPresent(found::add);
      }
    };
  }

  private static Optional<String> literalNameIn(Expression.Call call) {
    Expression first =
        call.argument().asList().flatMap(all -> all.stream().findFirst()).orElse(call.argument());
    return first instanceof Expression.Literal literal && !Sensitives.isIn(literal.value())
        ? Optional.of(literal.value().display())
        : Optional.empty();
  }
}
