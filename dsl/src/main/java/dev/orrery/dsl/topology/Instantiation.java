package dev.orrery.dsl.topology;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Obstacle;
import dev.orrery.dsl.api.plan.Origins;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Resize;
import dev.orrery.dsl.api.plan.Scaling;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.function.Folding;
import dev.orrery.dsl.report.Report;
import dev.orrery.dsl.report.Words;
import dev.orrery.dsl.schema.Binding;
import dev.orrery.dsl.schema.PlanEncryption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The passes from a plan to a topology. Each needs the one before it to have succeeded. */
public final class Instantiation {
  private Instantiation() {}

  public static Optional<Topology> run(
      Plan parsed,
      Value.Dict given,
      Existing existing,
      UnaryOperator<String> newId,
      Secrecy secrecy,
      Report report) {
    for (Obstacle obstacle : parsed.obstacles()) {
      report.add(
          Diagnostic.error(obstacle.name(), obstacle.message())
              .at(parsed.origins().of("nodes", obstacle.nodeId())));
    }
    Map<String, Expression> inputs = Binding.inputs(parsed, given, secrecy, report);
    if (report.failed()) {
      return Optional.empty();
    }
    Plan folded = Folding.run(parsed, inputs, secrecy, report);
    if (report.failed()) {
      return Optional.empty();
    }
    Value.Dict bound = Expression.asWritten(inputs);
    Plan plan = new PlanEncryption(secrecy).values(folded);
    Containment.Counts counts =
        existing.topology().map(Instantiation::carried).orElse(Containment.Counts.DECLARED);
    Containment containment = Containment.of(plan, counts, parsed.origins(), report);
    Connections connections = Connections.of(plan, containment, parsed.origins(), report);
    if (report.failed()) {
      return Optional.empty();
    }
    return Optional.of(
        new Expansion(plan, containment, connections, existing, unit -> Resize.to(unit.count()))
            .run((Value.Dict) secrecy.encrypt(bound), newId));
  }

  public static Optional<Topology> resize(
      Layout current, Map<String, Resize> changes, UnaryOperator<String> newId, Report report) {
    Topology topology = current.topology();
    Plan plan = topology.plan();
    changes.forEach((name, change) -> mistake(topology, name, change).ifPresent(report::add));
    if (report.failed()) {
      return Optional.empty();
    }
    Containment.Counts counts =
        (name, parent, scaling) ->
            Optional.ofNullable(changes.get(name))
                .map(Resize::count)
                .orElseGet(() -> topology.count(name));
    Containment containment = Containment.of(plan, counts, Origins.NONE, report);
    Connections connections = Connections.of(plan, containment, Origins.NONE, report);
    if (report.failed()) {
      return Optional.empty();
    }
    // What a custom workflow added beyond a count is not this change's to take away.
    Resize keepAll = Resize.to(Integer.MAX_VALUE);
    return Optional.of(
        new Expansion(
                plan,
                containment,
                connections,
                Existing.in(current),
                unit -> changes.getOrDefault(unit.name(), keepAll))
            .run(topology.inputs(), newId));
  }

  /** A scaled count holds for as long as the blueprint says what it said when that was set. */
  private static Containment.Counts carried(Topology earlier) {
    Containment old =
        Containment.of(earlier.plan(), Containment.Counts.DECLARED, Origins.NONE, new Report());
    return (name, parent, scaling) ->
        old.find(name)
            .filter(unit -> unit.parent().equals(parent) && unit.count() == scaling.initial())
            .map(unit -> earlier.scaled().get(name))
            .map(scaling::nearestAllowed)
            .orElse(scaling.initial());
  }

  private static Optional<Diagnostic> mistake(Topology topology, String name, Resize change) {
    Plan plan = topology.plan();
    Optional<Scaling> scaling = plan.scalingOf(name);
    if (scaling.isEmpty()) {
      List<String> names =
          Stream.concat(plan.scalingGroups().keySet().stream(), plan.nodes().keySet().stream())
              .toList();
      return Optional.of(
          Diagnostic.error(
                  "unknown-node",
                  "no node or scaling group is named '%s'; there are: %s"
                      .formatted(name, Words.some(names)))
              .suggestClosest(name, names));
    }
    if (scaling.get().nearestAllowed(change.count()) == change.count()) {
      return Optional.empty();
    }
    int least = scaling.get().least();
    String range =
        scaling.get().most().map(most -> least + " to " + most).orElse(least + " or more");
    return Optional.of(
        Diagnostic.error(
            "invalid-count",
            "the count of '%s' cannot go from %s to %s; it may be %s"
                .formatted(name, topology.count(name), change.count(), range)));
  }
}
