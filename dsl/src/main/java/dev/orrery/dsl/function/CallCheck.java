package dev.orrery.dsl.function;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.EvaluationException;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.report.SpellingSuggestions;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Checks each call's arguments, and that the inputs, nodes and properties it names exist.
 *
 * @param incomplete nodes whose properties are not all known, after an earlier error
 * @param dialectRules is shown every call
 */
public record CallCheck(
    Plan plan,
    Set<String> incomplete,
    Consumer<Expression.Call> dialectRules,
    DiagnosticReport report) {
  public void run() {
    PlanRewriter.rewrite(plan, this::visit);
  }

  private Expression visit(Expression expression, CallSite site) {
    return CallFinder.in(
        expression,
        call -> {
          dialectRules.accept(call);
          problemOf(call, site)
              .ifPresent(problem -> report.add(problem.at(site.locate(call, plan.origins()))));
        });
  }

  private Optional<Diagnostic> problemOf(Expression.Call call, CallSite site) {
    try {
      FunctionSignatures.check(call.function(), call.argument());
      List<Expression> arguments = FunctionSignatures.of(call.argument());
      if (arguments.isEmpty() || !(arguments.get(0) instanceof Expression.Literal first)) {
        return Optional.empty();
      }
      return switch (call.function()) {
        case GET_INPUT ->
            unknown("input", "input", first.value().display(), plan.inputs().keySet());
        case GET_ATTRIBUTE, GET_ATTRIBUTES_LIST, GET_ATTRIBUTES_DICT ->
            unknownNode(site.resolve(first.value().display()));
        case GET_PROPERTY ->
            unknownProperty(site.resolve(first.value().display()), call.argument());
        default -> Optional.empty();
      };
    } catch (EvaluationException e) {
      return Optional.of(
          Diagnostic.error("invalid-call", call.function().written() + ": " + e.getMessage()));
    }
  }

  private Optional<Diagnostic> unknownProperty(String nodeId, Expression argument) {
    Node node = plan.nodes().get(nodeId);
    if (node == null || incomplete.contains(nodeId) || !(argument instanceof Expression.Literal)) {
      return unknownNode(nodeId);
    }
    PathLookup lookup =
        PathLookup.into(
            node, FunctionSignatures.after(1, FunctionSignatures.values(argument)), call -> call);
    if (lookup.found().isPresent() || lookup.blocked()) {
      return Optional.empty();
    }
    Diagnostic missing =
        Diagnostic.error(
            "unknown-property", "get_property: " + lookup.message("node '" + nodeId + "'"));
    return Optional.of(
        SpellingSuggestions.withChoices(missing, lookup.missingStep(), lookup.choices()));
  }

  private Optional<Diagnostic> unknownNode(String name) {
    return unknown("node", "node template", name, plan.nodes().keySet());
  }

  private static Optional<Diagnostic> unknown(
      String what, String noun, String name, Set<String> known) {
    return known.contains(name)
        ? Optional.empty()
        : Optional.of(
            SpellingSuggestions.withChoices(
                Diagnostic.error("unknown-" + what, "no " + noun + " is named '" + name + "'"),
                name,
                known));
  }
}
