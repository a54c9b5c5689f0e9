package dev.orrery.engine.workflow.update;

import dev.orrery.api.update.PlanChange;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.engine.operation.PlanRevision;
import dev.orrery.engine.workflow.lifecycle.ChildNodes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How each instance's node differs from the one that the instance was made by. */
final class NodeChanges {
  private static final int MOST_SUBJECTS = 3;

  /** The operations whose work lasts, by the last part of their names. */
  private static final Set<String> MAKING =
      Stream.concat(
              Stream.of(
                  "precreate",
                  "create",
                  "preconfigure",
                  "configure",
                  "postconfigure",
                  "start",
                  "poststart",
                  "establish"),
              InPlace.SEQUENCE.stream())
          .collect(Collectors.toSet());

  /**
   * One node's changes.
   *
   * @param summary for people
   * @param replaces whether it is now another thing, which no update operation can turn it into
   * @param outdates whether an install would now make something else. A change of other operations,
   *     or only of retries, does not
   */
  record Change(String summary, boolean replaces, boolean outdates) {}

  private final Standing standing;
  private final Layout after;
  private final ClearValues values;
  private final Map<String, Change> sincePresent;
  private final Map<PlanRevision, Map<String, Change>> sinceEarlier = new HashMap<>();

  NodeChanges(Standing standing, Layout after, List<PlanChange> steps, ClearValues values) {
    this.standing = standing;
    this.after = after;
    this.values = values;
    this.sincePresent = byNode(standing.layout(), steps);
  }

  /** For an instance that stays. */
  Optional<Change> of(NodeInstance instance) {
    return Optional.ofNullable(
        standing
            .instances()
            .madeUnder(instance.id())
            .map(revision -> sinceEarlier.computeIfAbsent(revision, this::since))
            .orElse(sincePresent)
            .get(instance.nodeId()));
  }

  boolean outdate(NodeInstance instance) {
    return of(instance).filter(Change::outdates).isPresent();
  }

  private Map<String, Change> since(PlanRevision revision) {
    Layout then = standing.instances().earlierLayouts().apply(revision);
    return byNode(then, PlanChanges.between(then.topology(), after.topology(), values));
  }

  private Map<String, Change> byNode(Layout before, List<PlanChange> steps) {
    Map<String, Change> changes = new HashMap<>();
    steps.stream()
        .filter(NodeChanges::touchesInstances)
        .collect(Collectors.groupingBy(step -> step.nodeId().orElseThrow()))
        .forEach(
            (id, own) ->
                changes.put(
                    id, new Change(summary(own), false, own.stream().anyMatch(this::outdates))));
    for (Node node : after.plan().nodes().values()) {
      Node old = before.plan().nodes().getOrDefault(node.id(), node);
      if (!old.type().equals(node.type())) {
        changes.put(node.id(), new Change("its type changed", true, true));
      } else if (changes.containsKey(node.id()) && ChildNodes.nameDifferentDeployments(old, node)) {
        changes.put(node.id(), new Change("it stands for another deployment", true, true));
      }
    }
    return changes;
  }

  /** The links say all that a relationship's {@code connection_type} means. */
  private static boolean touchesInstances(PlanChange step) {
    List<String> path = step.path();
    boolean ofRelationship = path.size() > 2 && path.get(2).equals("relationships");
    return step.entity() == PlanChange.Entity.OPERATION
        || (step.entity() == PlanChange.Entity.PROPERTY
            && !(ofRelationship && path.get(path.size() - 1).equals("connection_type")));
  }

  private boolean outdates(PlanChange step) {
    String name = step.path().get(step.path().size() - 1);
    return step.entity() == PlanChange.Entity.PROPERTY
        || (MAKING.contains(name.substring(name.lastIndexOf('.') + 1))
            && !values.areSame(
                Definitions.workOf(step.before()), Definitions.workOf(step.after())));
  }

  private static String summary(List<PlanChange> steps) {
    String some =
        steps.stream()
            .limit(MOST_SUBJECTS)
            .map(PlanChange::subject)
            .collect(Collectors.joining(", "));
    int more = steps.size() - MOST_SUBJECTS;
    return some + (more > 0 ? " and " + more + " more" : "") + " changed";
  }
}
