package dev.orrery.dsl.topology;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.Origins;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Relationship;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.report.HeapLimit;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** How each relationship other than containment pairs the instances at its ends. */
final class RelationshipPairing {
  private static final HeapLimit LINKS = HeapLimit.of(10_000_000, 512);

  /**
   * The rule of one relationship.
   *
   * @param within the scaling group whose instances no link crosses
   */
  record Pairing(boolean toOne, Optional<String> within) {}

  private record Place(String nodeId, int relationship) {}

  private final Map<Place, Pairing> pairings = new HashMap<>();
  private final Set<String> targetsOfOne = new HashSet<>();
  private final ContainmentTree containment;
  private long links;

  private RelationshipPairing(ContainmentTree containment) {
    this.containment = containment;
  }

  static RelationshipPairing of(
      Plan plan, ContainmentTree containment, Origins origins, DiagnosticReport report) {
    RelationshipPairing all = new RelationshipPairing(containment);
    for (Node node : plan.nodes().values()) {
      for (int i = 0; i < node.relationships().size(); i++) {
        String[] path = {"nodes", node.id(), "relationships", Integer.toString(i)};
        all.add(new Place(node.id(), i), node.relationships().get(i))
            .ifPresent(problem -> report.add(problem.at(origins.of(path))));
      }
    }
    return all;
  }

  /** Empty for the relationship to the node's container. */
  Optional<Pairing> pairing(String nodeId, int relationship) {
    return Optional.ofNullable(pairings.get(new Place(nodeId, relationship)));
  }

  /** The nodes at which an {@code all_to_one} relationship ends. */
  Set<String> targetsOfOne() {
    return targetsOfOne;
  }

  private Optional<Diagnostic> add(Place place, Relationship relationship) {
    if (relationship.kind() == Relationship.Kind.CONTAINED_IN) {
      return Optional.empty();
    }
    String subject =
        "the relationship from '" + place.nodeId() + "' to '" + relationship.targetId() + "'";
    if (relationship.kind() == Relationship.Kind.UNKNOWN) {
      String message = subject + " is neither a dependency, a connection nor a containment";
      return Optional.of(
          Diagnostic.error("unsupported-relationship", message)
              .withHint(
                  "derive '" + relationship.type() + "' from one of the base relationship types"));
    }
    String type =
        relationship
            .properties()
            .getOrDefault("connection_type", Expression.of(Value.none()))
            .asWritten()
            .display();
    if (!type.equals("all_to_all") && !type.equals("all_to_one")) {
      return Optional.of(
          Diagnostic.error("invalid-connection-type", subject + " has the connection_type " + type)
              .withHint("write all_to_all or all_to_one"));
    }
    Optional<ContainmentTree.Unit> source = containment.find(place.nodeId());
    Optional<ContainmentTree.Unit> target = containment.find(relationship.targetId());
    if (source.isEmpty() || target.isEmpty()) {
      return Optional.empty();
    }
    Pairing pairing =
        new Pairing(
            type.equals("all_to_one"),
            source.get().groups().stream().filter(target.get().groups()::contains).findFirst());
    pairings.put(place, pairing);
    if (pairing.toOne()) {
      targetsOfOne.add(relationship.targetId());
    }
    if (source.get().total() == 0 || target.get().total() == 0) {
      return Optional.empty();
    }
    if (pairing.toOne() && pairing.within().isPresent()) {
      return Optional.of(
          Diagnostic.error(
                  "invalid-connection-type",
                  "%s cannot be all_to_one inside the scaling group '%s'"
                      .formatted(subject, pairing.within().get()))
              .withHint(
                  "links in a scaling group stay in their own instance of it; use all_to_all"));
    }
    long groups =
        pairing.within().flatMap(containment::find).map(ContainmentTree.Unit::total).orElse(1L);
    long perSource = pairing.toOne() ? 1 : target.get().total() / groups;
    boolean withinLimit = links <= LINKS.most();
    links +=
        withinLimit
            ? Math.min(source.get().total(), ContainmentTree.INSTANCES.most())
                * Math.min(perSource, ContainmentTree.INSTANCES.most())
            : 0;
    return withinLimit && links > LINKS.most()
        ? Optional.of(
            Diagnostic.error(
                "too-large",
                "with %s the deployment has %s"
                    .formatted(subject, LINKS.moreThan("links between instances"))))
        : Optional.empty();
  }
}
