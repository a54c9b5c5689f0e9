package dev.orrery.dsl.function;

import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Origins;
import java.util.Optional;

/**
 * Where in a plan a call stands.
 *
 * @param section the plan's section, such as {@code nodes} or {@code outputs}
 * @param name the entry of that section
 * @param target the other node, in a relationship's operation
 */
record CallSite(String section, String name, Optional<String> target) {
  static CallSite node(String id) {
    return in("nodes", id);
  }

  static CallSite relationship(String sourceId, String targetId) {
    return new CallSite("nodes", sourceId, Optional.of(targetId));
  }

  static CallSite in(String section, String name) {
    return new CallSite(section, name, Optional.empty());
  }

  /** The node that a function's first argument stands for here. */
  String resolve(String reference) {
    boolean inNode = section.equals("nodes") && target.isEmpty();
    return switch (reference) {
      case "SELF" ->
          Optional.of(name)
              .filter(node -> inNode)
              .orElseThrow(() -> FunctionSignatures.misplaced(reference));
      case "SOURCE" ->
          target.map(other -> name).orElseThrow(() -> FunctionSignatures.misplaced(reference));
      case "TARGET" -> target.orElseThrow(() -> FunctionSignatures.misplaced(reference));
      default -> reference;
    };
  }

  /** Where the call was written; failing that, where this site was. */
  Optional<Span> locate(Expression.Call call, Origins origins) {
    return origins.of(call).or(() -> origins.of(section, name));
  }
}
