package dev.orrery.dsl.topology;

import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.function.Folding;
import dev.orrery.dsl.report.Report;
import dev.orrery.dsl.schema.Binding;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The passes from a plan to a topology. Each needs the one before it to have succeeded. */
public final class Instantiation {
  private Instantiation() {}

  public static Optional<Topology> run(
      Plan parsed, Value.Dict given, UnaryOperator<String> newId, Report report) {
    Map<String, Expression> inputs = Binding.inputs(parsed, given, report);
    if (report.failed()) {
      return Optional.empty();
    }
    Plan plan = Folding.run(parsed, inputs, report);
    if (report.failed()) {
      return Optional.empty();
    }
    Containment containment = Containment.of(plan, parsed.origins(), report);
    Connections connections = Connections.of(plan, containment, parsed.origins(), report);
    if (report.failed()) {
      return Optional.empty();
    }
    return Optional.of(
        new Topology(
            plan,
            Expression.asWritten(inputs),
            Expansion.run(plan, containment, connections, newId)));
  }
}
