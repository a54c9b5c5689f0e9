package dev.orrery.dsl.tosca.plan;

import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Intrinsic;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.tosca.template.EntityTemplate;
import dev.orrery.dsl.tosca.template.RequirementMatch;
import dev.orrery.dsl.tosca.template.RequirementMatcher;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Says on which machine an implementation runs. */
record OperationHosts(RequirementMatcher matching) {
  /** The input that holds the addresses to try. With none that is set, it runs in the engine. */
  static final String INPUT = "tosca.host";

  private static final String COMPUTE = "tosca.nodes.Compute";

  /** The node itself if it is a machine, or else the nearest that hosts it. */
  Optional<EntityTemplate> machineOf(EntityTemplate node) {
    return node.type().is(COMPUTE) ? Optional.of(node) : machineHosting(node);
  }

  private Optional<EntityTemplate> machineHosting(EntityTemplate node) {
    return matching.hostsOf(node.name()).stream()
        .filter(each -> each.type().is(COMPUTE))
        .findFirst();
  }

  /**
   * Those of an operation.
   *
   * @param end SELF, HOST, SOURCE, TARGET or ORCHESTRATOR
   */
  Expression of(String end, FunctionScope scope) {
    EntityTemplate own = scope.node().orElseThrow();
    EntityTemplate node =
        scope
            .relationship()
            .filter(any -> end.equals("TARGET"))
            .map(RequirementMatch::target)
            .orElse(own);
    Optional<EntityTemplate> machine =
        switch (end) {
          case "ORCHESTRATOR" -> Optional.empty();
          case "HOST" -> machineHosting(node);
          default -> machineOf(node);
        };
    return Expression.list(
        machine.stream()
            .map(
                host ->
                    !host.name().equals(node.name())
                        ? host.name()
                        : !scope.inOperation() ? "SELF" : end.equals("TARGET") ? end : "SOURCE")
            .flatMap(
                host ->
                    Stream.of("public_address", "private_address", "ip")
                        .<Expression>map(
                            name ->
                                new Expression.Call(
                                    Intrinsic.GET_ATTRIBUTE,
                                    Expression.of(
                                        new Value.Items(List.of(Value.of(host), Value.of(name)))))))
            .toList());
  }
}
