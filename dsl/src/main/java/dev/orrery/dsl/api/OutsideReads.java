package dev.orrery.dsl.api;

import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Intrinsic;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.function.Calls;
import java.util.SortedSet;
import java.util.TreeSet;

/** What a plan's functions will ask of the world, as far as that is known before they run. */
public final class OutsideReads {
  private OutsideReads() {}

  /** The deployments whose capabilities it reads by a literal id. */
  public static SortedSet<String> deploymentsIn(Plan plan) {
    return firstArgumentsOf(Intrinsic.GET_CAPABILITY, plan);
  }

  private static SortedSet<String> firstArgumentsOf(Intrinsic function, Plan plan) {
    SortedSet<String> names = new TreeSet<>();
    Calls.in(
        plan,
        call -> {
          Expression first =
              call.argument()
                  .asList()
                  .flatMap(all -> all.stream().findFirst())
                  .orElse(call.argument());
          if (call.function() == function && first instanceof Expression.Literal literal) {
            names.add(literal.value().display());
          }
        });
    return names;
  }
}
