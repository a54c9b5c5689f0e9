package dev.orrery.engine.workflow.operate;

import dev.orrery.api.Refusal;
import dev.orrery.api.Side;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.engine.workflow.WorkflowParameters;
import dev.orrery.engine.workflow.lifecycle.StepCollector;
import dev.orrery.spi.workflow.Step;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** An operation as someone names it: in full, or with the start of its name left out. */
public record OperationName(String name) {
  /** A name that begins so is a full one. */
  static final String CLOUDIFY = "cloudify.interfaces.";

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

  /** TOSCA's names for a relationship's operations, which a plan has under Cloudify's. */
  private static final Map<String, String> CONFIGURE_ON_SOURCE =
      Map.of(
          "pre_configure_source",
          "preconfigure",
          "post_configure_source",
          "postconfigure",
          "add_target",
          "establish",
          "remove_target",
          "unlink");

  private static final Map<String, String> CONFIGURE_ON_TARGET =
      Map.of(
          "pre_configure_target",
          "preconfigure",
          "post_configure_target",
          "postconfigure",
          "add_source",
          "establish",
          "remove_source",
          "unlink");

  /**
   * Reads a name.
   *
   * @throws Refusal if no node of the plan has such an operation
   */
  static OperationName of(Plan plan, String given) {
    Set<String> mapped = new TreeSet<>();
    plan.nodes().values().forEach(node -> mapped.addAll(node.operations().keySet()));
    OperationName name = new OperationName(given);
    Optional<String> standard = name.ofLifecycle(mapped);
    if (standard.isEmpty() && mapped.stream().noneMatch(name::fits)) {
      throw Refusal.invalid(
          "no node has the operation '%s' (the nodes have %s)".formatted(given, listed(mapped)));
    }
    return standard.map(OperationName::new).orElse(name);
  }

  /** A name that an interface of the user's has too is read like any other. */
  private Optional<String> ofLifecycle(Set<String> mapped) {
    boolean isUsersOwn =
        mapped.stream().filter(this::fits).anyMatch(each -> !each.startsWith("cloudify."));
    return LIFECYCLE.stream()
        .filter(
            standard ->
                name.equals(StepCollector.LIFECYCLE + standard)
                    || (!isUsersOwn
                        && (name.equals(standard) || name.equals("Standard." + standard))))
        .findFirst()
        .map(standard -> StepCollector.LIFECYCLE + standard);
  }

  /**
   * The full name of the operation that a step of an instance of this node means, if that is
   * mapped.
   *
   * @throws Refusal if the name fits several
   */
  public static Optional<String> meantBy(Step.RunOperation step, Node node) {
    Set<String> mapped = step.choicesIn(node).keySet();
    if (mapped.contains(step.name())) {
      return Optional.of(step.name());
    }
    if (step.name().startsWith(CLOUDIFY)) {
      return Optional.empty();
    }
    OperationName given = new OperationName(step.name());
    Optional<String> standard =
        step.along().isPresent()
            ? given.ofConfigure(step.along().get().side())
            : given.ofLifecycle(mapped);
    return standard.map(OperationName::new).orElse(given).among(mapped, node);
  }

  private Optional<String> ofConfigure(Side side) {
    return Optional.ofNullable(
            (side == Side.SOURCE ? CONFIGURE_ON_SOURCE : CONFIGURE_ON_TARGET)
                .get(name.replaceFirst("^Configure\\.", "")))
        .map(own -> StepCollector.RELATIONSHIP + own);
  }

  static String listed(Set<String> mapped) {
    return mapped.isEmpty() ? "none" : WorkflowParameters.listed(mapped);
  }

  /** The full name of the operation that is meant, if the node maps it. */
  Optional<String> in(Node node) {
    return among(node.operations().keySet(), node);
  }

  /** Throws a {@link Refusal} if the name fits several operations of the node. */
  void requireUnambiguous(Node node) {
    var unused = in(node);
  }

  private Optional<String> among(Set<String> mapped, Node node) {
    List<String> candidates =
        mapped.contains(name) ? List.of(name) : mapped.stream().filter(this::fits).toList();
    if (candidates.size() > 1) {
      throw Refusal.invalid(
          "the operation '%s' of the node '%s' could be any of %s"
              .formatted(name, node.id(), WorkflowParameters.listed(candidates)));
    }
    return candidates.stream().findFirst();
  }

  private boolean fits(String fullName) {
    return fullName.equals(name) || fullName.endsWith("." + name);
  }

  @Override
  public String toString() {
    return name;
  }
}
