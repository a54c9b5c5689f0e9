package dev.orrery.engine.workflow.update;

import dev.orrery.api.update.PlanChange;
import dev.orrery.dsl.api.OutsideReads;
import dev.orrery.dsl.api.Scope;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Operation;
import dev.orrery.dsl.api.plan.Relationship;
import dev.orrery.engine.store.content.PlanRevision;
import dev.orrery.engine.workflow.lifecycle.ChildNodes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How each instance's node differs from the one that the instance was made by. */
final class NodeChanges {
  private static final int MOST_SUBJECTS = 3;
  private static final String READ = "a property that it reads with get_attribute";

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
              InPlaceUpdate.SEQUENCE.stream())
          .collect(Collectors.toSet());

  /**
   * One node's changes.
   *
   * @param summary for people
   * @param replaces whether it is now another thing, which no update operation can turn it into
   * @param outdates whether an install would now make something else. A change of other operations,
   *     or only of retries, does not
   * @param relinked the relationships, by their place in the new node, that would be established
   *     otherwise
   */
  record Change(String summary, boolean replaces, boolean outdates, Set<Integer> relinked) {}

  private record Difference(String subject, boolean outdates, Optional<Integer> relinked) {}

  private final DeploymentBeforeUpdate current;
  private final Layout after;
  private final ClearValueComparison values;
  private final Map<String, Change> sincePresent;
  private final Map<PlanRevision, Map<String, Change>> sinceEarlier = new HashMap<>();

  NodeChanges(
      DeploymentBeforeUpdate current,
      Layout after,
      List<PlanChange> steps,
      ClearValueComparison values) {
    this.current = current;
    this.after = after;
    this.values = values;
    this.sincePresent = byNode(current.layout(), steps);
  }

  /** For an instance that stays. */
  Optional<Change> of(NodeInstance instance) {
    Optional<Change> planned = inPlan(instance);
    return current
        .secrets()
        .describe(instance.id())
        .map(secrets -> withSecrets(instance, planned, secrets))
        .or(() -> planned);
  }

  private Change withSecrets(NodeInstance instance, Optional<Change> planned, String secrets) {
    Set<Integer> relinked = new HashSet<>(planned.map(Change::relinked).orElse(Set.of()));
    List<Relationship> relationships = after.nodeOf(instance).relationships();
    for (int index = 0; index < relationships.size(); index++) {
      Relationship each = relationships.get(index);
      List<Expression> read =
          lastingValues(
              each.properties(), List.of(each.sourceOperations(), each.targetOperations()));
      if (!Collections.disjoint(
          OutsideReads.secretsIn(read), current.secrets().of(instance.id()))) {
        relinked.add(index);
      }
    }
    return new Change(
        planned.map(change -> change.summary() + ", and ").orElse("") + secrets,
        planned.filter(Change::replaces).isPresent(),
        true,
        relinked);
  }

  private Optional<Change> inPlan(NodeInstance instance) {
    Optional<Change> present = Optional.ofNullable(sincePresent.get(instance.nodeId()));
    Optional<PlanRevision> madeUnder = current.instances().madeUnder(instance.id());
    if (madeUnder.isEmpty()) {
      return present;
    }
    // What lasts counts from the revision that made it. All else it has adopted since.
    return Optional.ofNullable(
            sinceEarlier.computeIfAbsent(madeUnder.get(), this::since).get(instance.nodeId()))
        .filter(Change::outdates)
        .or(() -> present.filter(change -> !change.outdates()));
  }

  boolean outdate(NodeInstance instance) {
    return of(instance).filter(Change::outdates).isPresent();
  }

  private Map<String, Change> since(PlanRevision revision) {
    Layout then = current.instances().earlierLayouts().apply(revision);
    return byNode(then, PlanChanges.between(then.topology(), after.topology(), values));
  }

  private Map<String, Change> byNode(Layout before, List<PlanChange> steps) {
    Map<String, List<Difference>> byNode =
        steps.stream()
            .filter(NodeChanges::touchesInstances)
            .collect(
                Collectors.groupingBy(
                    step -> step.nodeId().orElseThrow(),
                    Collectors.mapping(this::differenceOf, Collectors.toList())));
    boolean anyProperty =
        steps.stream().anyMatch(step -> step.entity() == PlanChange.Entity.PROPERTY);
    ChangedAttributeReads reads = new ChangedAttributeReads(before, after, current.facts(), values);
    Map<String, Change> changes = new HashMap<>();
    for (Node node : after.plan().nodes().values()) {
      Node old = before.plan().nodes().getOrDefault(node.id(), node);
      List<Difference> found = new ArrayList<>(byNode.getOrDefault(node.id(), List.of()));
      if (!old.type().equals(node.type())) {
        changes.put(node.id(), new Change("its type changed", true, true, Set.of()));
      } else if (!found.isEmpty() && ChildNodes.nameDifferentDeployments(old, node)) {
        changes.put(
            node.id(), new Change("it stands for another deployment", true, true, Set.of()));
      } else {
        if (anyProperty) {
          after.instancesOf(node.id()).stream()
              .filter(each -> before.find(each.id()).isPresent())
              .findFirst()
              .ifPresent(one -> addChangedReads(one, before, reads, found));
        }
        if (!found.isEmpty()) {
          Set<Integer> relinked = new HashSet<>();
          found.forEach(each -> each.relinked().ifPresent(relinked::add));
          boolean outdates = found.stream().anyMatch(Difference::outdates);
          changes.put(node.id(), new Change(summary(found), false, outdates, relinked));
        }
      }
    }
    return changes;
  }

  private void addChangedReads(
      NodeInstance instance, Layout before, ChangedAttributeReads reads, List<Difference> found) {
    Node node = after.nodeOf(instance);
    boolean outdatedAnyway = found.stream().anyMatch(Difference::outdates);
    if (!outdatedAnyway
        && reads.differIn(
            lastingValues(node.properties(), List.of(node.operations())),
            Scope.node(instance.id()))) {
      found.add(new Difference(READ, true, Optional.empty()));
    }
    Set<Integer> seen = new HashSet<>();
    for (Link link : instance.links()) {
      Relationship own = after.relationship(instance, link);
      if (before.find(link.targetId()).isPresent()
          && seen.add(link.relationship())
          && reads.differIn(
              lastingValues(
                  own.properties(), List.of(own.sourceOperations(), own.targetOperations())),
              Scope.relationship(instance.id(), link.targetId()))) {
        found.add(
            new Difference(
                READ + " towards " + own.targetId(), true, Optional.of(link.relationship())));
      }
    }
  }

  static List<Expression> lastingValues(
      Map<String, Expression> properties, List<Map<String, Operation>> operations) {
    Stream<Expression> inputs =
        operations.stream()
            .flatMap(each -> each.entrySet().stream())
            .filter(each -> MAKING.contains(lastPartOf(each.getKey())))
            .flatMap(each -> each.getValue().inputs().values().stream());
    return Stream.concat(properties.values().stream(), inputs).toList();
  }

  /** The links say all that a relationship's {@code connection_type} means. */
  private static boolean touchesInstances(PlanChange step) {
    List<String> path = step.path();
    boolean ofRelationship = path.size() > 2 && path.get(2).equals("relationships");
    return step.entity() == PlanChange.Entity.OPERATION
        || (step.entity() == PlanChange.Entity.PROPERTY
            && !(ofRelationship && path.get(path.size() - 1).equals("connection_type")));
  }

  private Difference differenceOf(PlanChange step) {
    List<String> path = step.path();
    String name = lastPartOf(path.get(path.size() - 1));
    boolean property = step.entity() == PlanChange.Entity.PROPERTY;
    boolean outdates =
        property
            || (MAKING.contains(name)
                && !values.areSame(
                    PlanValues.workOf(step.before()), PlanValues.workOf(step.after())));
    boolean relinks =
        outdates && path.get(2).equals("relationships") && (property || name.equals("establish"));
    return new Difference(
        step.subject(),
        outdates,
        relinks ? Optional.of(Integer.valueOf(path.get(3))) : Optional.empty());
  }

  private static String lastPartOf(String operation) {
    return operation.substring(operation.lastIndexOf('.') + 1);
  }

  private static String summary(List<Difference> steps) {
    List<String> subjects = steps.stream().limit(MOST_SUBJECTS).map(Difference::subject).toList();
    int more = steps.size() - MOST_SUBJECTS;
    return String.join(", ", subjects) + (more > 0 ? " and " + more + " more" : "") + " changed";
  }
}
