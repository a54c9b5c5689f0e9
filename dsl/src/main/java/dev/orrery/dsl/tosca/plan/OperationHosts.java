package dev.orrery.dsl.tosca.plan;

import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Intrinsic;
import dev.orrery.dsl.tosca.template.EntityTemplate;
import dev.orrery.dsl.tosca.template.RequirementMatch;
import dev.orrery.dsl.tosca.template.RequirementMatcher;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Says on which machine an implementation runs. */
record OperationHosts(RequirementMatcher matcher) {
  private static final String COMPUTE = "tosca.nodes.Compute";

  /** The node itself if it is a machine, or else the nearest that hosts it. */
  Optional<EntityTemplate> machineOf(EntityTemplate node) {
    return node.type().is(COMPUTE) ? Optional.of(node) : machineHosting(node);
  }

  private Optional<EntityTemplate> machineHosting(EntityTemplate node) {
    return matcher.hostsOf(node.name()).stream()
        .filter(each -> each.type().is(COMPUTE))
        .findFirst();
  }

  /** The addresses of an operation's machine. */
  List<Expression> of(InterfaceOperation operation, boolean isPlaybook, FunctionScope scope) {
    Optional<String> stated = operation.definition().implementation().get("operation_host").text();
    return of(stated.orElse(usualEnd(operation.planned(), isPlaybook, scope)), scope);
  }

  /** A machine's own playbooks run above it, as in xOpera, and so does what makes or deletes it. */
  private static String usualEnd(
      InterfaceOperation.Name name, boolean isPlaybook, FunctionScope scope) {
    if (scope.relationship().isPresent()) {
      return name.onTarget() ? "TARGET" : "SOURCE";
    }
    return isPlaybook || name.full().matches(".*lifecycle\\.(create|delete)") ? "HOST" : "SELF";
  }

  /** The same, where the end is SELF, HOST, SOURCE, TARGET or ORCHESTRATOR. */
  List<Expression> of(String end, FunctionScope scope) {
    Optional<EntityTemplate> target = scope.relationship().map(RequirementMatch::target);
    EntityTemplate node = target.filter(any -> end.equals("TARGET")).or(scope::node).orElseThrow();
    Optional<EntityTemplate> machine =
        switch (end) {
          case "ORCHESTRATOR" -> Optional.empty();
          case "HOST" -> machineHosting(node);
          default -> machineOf(node);
        };
    if (machine.isEmpty()) {
      return List.of();
    }
    String itself = !scope.inOperation() ? "SELF" : end.equals("TARGET") ? end : "SOURCE";
    String host = machine.get().name().equals(node.name()) ? itself : machine.get().name();
    return Stream.of("public_address", "private_address", "ip")
        .map(name -> Expression.list(List.of(Expression.text(host), Expression.text(name))))
        .<Expression>map(path -> new Expression.Call(Intrinsic.GET_ATTRIBUTE, path))
        .toList();
  }
}
