package dev.orrery.dsl.function;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Intrinsic;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Scaling;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.report.DiagnosticReport;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Warns of outputs whose {@code get_attribute} will not know which of several instances is meant.
 */
public final class AmbiguousOutputs {
  private final Plan plan;
  private final DiagnosticReport report;
  private final Map<String, String> groupOf = new HashMap<>();

  private AmbiguousOutputs(Plan plan, DiagnosticReport report) {
    this.plan = plan;
    this.report = report;
    plan.scalingGroups()
        .forEach((name, group) -> group.members().forEach(member -> groupOf.put(member, name)));
  }

  /** Checks a plan that has no errors, by its default counts. */
  public static void check(Plan plan, DiagnosticReport report) {
    AmbiguousOutputs outputs = new AmbiguousOutputs(plan, report);
    plan.outputs()
        .forEach((name, output) -> outputs.visit(output.value(), CallSite.in("outputs", name)));
    plan.capabilities()
        .forEach(
            (name, output) -> outputs.visit(output.value(), CallSite.in("capabilities", name)));
  }

  private void visit(Expression expression, CallSite site) {
    CallFinder.in(expression, call -> check(call, site));
  }

  private void check(Expression.Call call, CallSite site) {
    Optional<String> node =
        firstArgumentOf(call, Intrinsic.GET_ATTRIBUTE).filter(this::hasSeveralInstances);
    Optional<Span> span = site.locate(call, plan.origins());
    if (node.isPresent() && span.isPresent()) {
      String message =
          "'%s' has several instances, so '%s' will have no value"
              .formatted(node.get(), site.name());
      report.add(
          Diagnostic.warning("ambiguous-output", span.get(), message)
              .withHint("get_attributes_list gives one value for each instance"));
    }
  }

  /** Counts multiply, through every container and scaling group around the node. */
  private boolean hasSeveralInstances(String nodeId) {
    List<Scaling> around = new ArrayList<>();
    for (Node node = plan.nodes().get(nodeId);
        node != null;
        node = node.containerId().map(plan.nodes()::get).orElse(null)) {
      around.add(node.scaling());
      for (String group = groupOf.get(node.id()); group != null; group = groupOf.get(group)) {
        around.add(Objects.requireNonNull(plan.scalingGroups().get(group)).scaling());
      }
    }
    List<Double> counts = around.stream().map(this::defaultCount).toList();
    return !counts.contains(0.0) && counts.stream().anyMatch(count -> count > 1);
  }

  /** One, where it cannot be known before the inputs are. */
  private double defaultCount(Scaling scaling) {
    Expression count = scaling.defaultInstances();
    Value value =
        firstArgumentOf(count, Intrinsic.GET_INPUT)
            .map(plan.inputs()::get)
            .flatMap(Parameter::defaultValue)
            .orElse(count)
            .asWritten();
    return value instanceof Value.Int number ? number.value().doubleValue() : 1;
  }

  private static Optional<String> firstArgumentOf(Expression expression, Intrinsic function) {
    return expression instanceof Expression.Call call && call.function() == function
        ? FunctionSignatures.of(call.argument()).stream()
            .findFirst()
            .map(first -> first.asWritten().display())
        : Optional.empty();
  }
}
