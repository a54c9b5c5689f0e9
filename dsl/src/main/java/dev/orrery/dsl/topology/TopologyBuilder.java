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
import dev.orrery.dsl.function.ConstantFolder;
import dev.orrery.dsl.function.PlanEncryption;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.report.MessageText;
import dev.orrery.dsl.schema.ParameterBinder;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** The passes from a plan to a topology. Each needs the one before it to have succeeded. */
public final class TopologyBuilder {
  private TopologyBuilder() {}

  public static Optional<Topology> run(
      Plan parsed,
      Value.Dict given,
      ExistingInstances existing,
      UnaryOperator<String> newId,
      Secrecy secrecy,
      DiagnosticReport report) {
    for (Obstacle obstacle : parsed.obstacles()) {
      report.add(
          Diagnostic.error(obstacle.name(), obstacle.message())
              .at(parsed.origins().of("nodes", obstacle.nodeId())));
    }
    Map<String, Expression> inputs = ParameterBinder.inputs(parsed, given, secrecy, report);
    if (report.failed()) {
      return Optional.empty();
    }
    Plan folded = ConstantFolder.run(parsed, inputs, secrecy, report);
    if (report.failed()) {
      return Optional.empty();
    }
    Plan plan = new PlanEncryption(secrecy).values(folded);
    ContainmentTree.Counts counts =
        existing.topology().map(TopologyBuilder::carried).orElse(ContainmentTree.Counts.DECLARED);
    Value.Dict bound = Expression.asWritten(inputs);
    return expander(plan, counts, parsed.origins(), existing, report)
        .map(
            each ->
                each.run((Value.Dict) secrecy.encrypt(bound), it -> Resize.to(it.count()), newId));
  }

  private static Optional<InstanceExpander> expander(
      Plan plan,
      ContainmentTree.Counts counts,
      Origins origins,
      ExistingInstances existing,
      DiagnosticReport report) {
    ContainmentTree tree = ContainmentTree.of(plan, counts, origins, report);
    RelationshipPairing pairings = RelationshipPairing.of(plan, tree, origins, report);
    return report.failed()
        ? Optional.empty()
        : Optional.of(new InstanceExpander(plan, tree, pairings, existing));
  }

  public static Optional<Topology> resize(
      Layout current,
      Map<String, Resize> changes,
      UnaryOperator<String> newId,
      DiagnosticReport report) {
    Topology topology = current.topology();
    Plan plan = topology.plan();
    changes.forEach((name, change) -> mistake(topology, name, change).ifPresent(report::add));
    if (report.failed()) {
      return Optional.empty();
    }
    ContainmentTree.Counts counts =
        (name, parent, scaling) ->
            Optional.ofNullable(changes.get(name))
                .map(Resize::count)
                .orElseGet(() -> topology.count(name));
    // What a custom workflow added beyond a count is not this change's to take away.
    Resize keepAll = Resize.to(Integer.MAX_VALUE);
    Function<ContainmentTree.Unit, Resize> limits = it -> changes.getOrDefault(it.name(), keepAll);
    return expander(plan, counts, Origins.NONE, ExistingInstances.in(current), report)
        .map(each -> each.run(topology.inputs(), limits, newId));
  }

  /** A scaled count holds for as long as the blueprint says what it said when that was set. */
  private static ContainmentTree.Counts carried(Topology earlier) {
    ContainmentTree old =
        ContainmentTree.of(
            earlier.plan(), ContainmentTree.Counts.DECLARED, Origins.NONE, new DiagnosticReport());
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
                      .formatted(name, MessageText.some(names)))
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
