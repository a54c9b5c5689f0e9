package dev.orrery.engine.workflow.operate;

import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.engine.workflow.WorkflowParameters;
import dev.orrery.engine.workflow.lifecycle.StepCollector;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** An operation as someone names it: in full, or with the start of its name left out. */
record OperationName(String name) {
  /** Every node has these, mapped or not. So {@code start} never means an agent's {@code start}. */
  private static final List<String> LIFECYCLE =
      List.of(
          "precreate",
          "create",
          "configure",
          "start",
          "poststart",
          "prestop",
          "stop",
          "delete",
          "postdelete",
          "pull",
          "preheal",
          "heal",
          "postheal",
          "check_drift",
          "preupdate",
          "update",
          "postupdate",
          "update_config",
          "update_apply",
          "update_postapply");

  /**
   * Reads a name.
   *
   * @throws Refusal if no node of the plan has such an operation
   */
  static OperationName of(Plan plan, String given) {
    OperationName name = new OperationName(given);
    Set<String> mapped = new TreeSet<>();
    plan.nodes().values().forEach(node -> mapped.addAll(node.operations().keySet()));
    // A name that an interface of the user's has too is read node by node, like any other.
    boolean isUsersOwn =
        mapped.stream().filter(name::fits).anyMatch(each -> !each.startsWith("cloudify."));
    for (String standard : LIFECYCLE) {
      String full = StepCollector.LIFECYCLE + standard;
      if (given.equals(full)
          || (!isUsersOwn && (given.equals(standard) || given.equals("Standard." + standard)))) {
        return new OperationName(full);
      }
    }
    if (mapped.stream().noneMatch(name::fits)) {
      throw Refusal.invalid(
          "no node has the operation '%s' (the nodes have %s)"
              .formatted(given, mapped.isEmpty() ? "none" : WorkflowParameters.listed(mapped)));
    }
    return name;
  }

  /** The full name of the operation that is meant, if the node maps it. */
  Optional<String> in(Node node) {
    requireUnambiguous(node);
    return candidates(node).stream().findFirst();
  }

  /** Throws a {@link Refusal} if the name fits several operations of the node. */
  void requireUnambiguous(Node node) {
    List<String> candidates = candidates(node);
    if (candidates.size() > 1) {
      throw Refusal.invalid(
          "the operation '%s' of the node '%s' could be any of %s"
              .formatted(name, node.id(), WorkflowParameters.listed(candidates)));
    }
  }

  private List<String> candidates(Node node) {
    return node.operations().containsKey(name)
        ? List.of(name)
        : node.operations().keySet().stream().filter(this::fits).toList();
  }

  private boolean fits(String fullName) {
    return fullName.equals(name) || fullName.endsWith("." + name);
  }

  @Override
  public String toString() {
    return name;
  }
}
