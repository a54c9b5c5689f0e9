package dev.orrery.dsl.topology;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.Origins;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Scaling;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.report.HeapLimit;
import dev.orrery.dsl.report.MessageText;
import dev.orrery.dsl.schema.PrimitiveTypes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The tree in which each node and scaling group is multiplied by what holds it. A scaling group
 * stands between its members and their container.
 */
final class ContainmentTree {
  static final HeapLimit INSTANCES = HeapLimit.of(1_000_000, 2048);

  /**
   * A node or a scaling group.
   *
   * @param count how many instances it has in each instance of its parent
   * @param total how many it has in all, or any number beyond the limit
   * @param groups the scaling groups around it, innermost first
   */
  record Unit(
      String name,
      boolean isGroup,
      Optional<String> parent,
      int count,
      long total,
      List<String> groups) {}

  /** Gives a node or a group its count. It is asked only when the plan's counts are integers. */
  interface Counts {
    Counts DECLARED = (name, parent, scaling) -> scaling.initial();

    int of(String name, Optional<String> parent, Scaling scaling);
  }

  private final Plan plan;
  private final Counts counts;
  private final Origins origins;
  private final DiagnosticReport report;
  private final Map<String, Unit> units = new LinkedHashMap<>();

  private ContainmentTree(Plan plan, Counts counts, Origins origins, DiagnosticReport report) {
    this.plan = plan;
    this.counts = counts;
    this.origins = origins;
    this.report = report;
  }

  static ContainmentTree of(Plan plan, Counts counts, Origins origins, DiagnosticReport report) {
    ContainmentTree containment = new ContainmentTree(plan, counts, origins, report);
    containment.build();
    return containment;
  }

  /** Parents come before what they hold. */
  Collection<Unit> units() {
    return units.values();
  }

  /** The node's place in the tree. It has none after an error. */
  Optional<Unit> find(String name) {
    return Optional.ofNullable(units.get(name));
  }

  private void build() {
    Map<String, String> parents = parents();
    Map<String, List<String>> children = new HashMap<>();
    Deque<String> ready = new ArrayDeque<>();
    List<String> names =
        Stream.concat(plan.nodes().keySet().stream(), plan.scalingGroups().keySet().stream())
            .toList();
    for (String name : names) {
      String parent = parents.get(name);
      (parent == null ? ready : children.computeIfAbsent(parent, key -> new ArrayList<>()))
          .add(name);
    }
    long instances = 0;
    while (!ready.isEmpty()) {
      String name = ready.remove();
      Unit unit = unit(name, Optional.ofNullable(parents.get(name)).flatMap(this::find));
      units.put(name, unit);
      ready.addAll(children.getOrDefault(name, List.of()));
      instances += unit.total();
      if (instances > INSTANCES.most()) {
        String limit = INSTANCES.moreThan("instances");
        report.add(error("too-large", name, "with '" + name + "' the deployment has " + limit));
        return;
      }
    }
    for (String name : names) {
      if (!units.containsKey(name)) {
        String message = "containers and scaling groups hold each other in a circle around '%s'";
        report.add(error("cycle", name, message.formatted(name)));
        break;
      }
    }
  }

  private Map<String, String> parents() {
    Map<String, String> groupOf = new HashMap<>();
    for (var group : plan.scalingGroups().entrySet()) {
      String name = group.getKey();
      for (String member : group.getValue().members()) {
        groupOf.put(member, name);
        if (!plan.nodes().containsKey(member) && !plan.scalingGroups().containsKey(member)) {
          String message =
              "the scaling group '%s' holds the group '%s', which has no scaling policy"
                  .formatted(name, member);
          report.add(
              error("unscaled-member", name, message)
                  .withHint("give it one, or list its members here"));
        }
      }
    }
    Map<String, String> parents = new HashMap<>(groupOf);
    for (Node node : plan.nodes().values()) {
      String outermost = node.id();
      while (groupOf.containsKey(outermost)) {
        outermost = groupOf.get(outermost);
      }
      Optional<String> container = node.containerId();
      String other = container.isPresent() ? parents.putIfAbsent(outermost, container.get()) : null;
      if (other != null && !other.equals(container.get())) {
        String message =
            "the scaling group '%s' has members in both '%s' and '%s'"
                .formatted(outermost, other, container.get());
        report.add(
            error("scattered-group", outermost, message)
                .withHint("make those containers members too"));
      }
    }
    return parents;
  }

  private Unit unit(String name, Optional<Unit> parent) {
    Scaling scaling = plan.scalingOf(name).orElseThrow();
    List<Diagnostic> mistakes =
        Stream.of(
                mistake(name, "default_instances", scaling.defaultInstances(), 0),
                mistake(name, "min_instances", scaling.minInstances(), 0),
                mistake(name, "max_instances", scaling.maxInstances(), -1))
            .flatMap(Optional::stream)
            .toList();
    mistakes.forEach(report::add);
    int count = mistakes.isEmpty() ? counts.of(name, parent.map(Unit::name), scaling) : 0;
    List<String> above = parent.map(holder -> holder.groups()).orElse(List.of());
    Stream<String> own = parent.filter(holder -> holder.isGroup()).map(it -> it.name()).stream();
    List<String> groups = Stream.concat(own, above.stream()).toList();
    return new Unit(
        name,
        !plan.nodes().containsKey(name),
        parent.map(Unit::name),
        count,
        count * parent.map(Unit::total).orElse(1L),
        groups);
  }

  private Optional<Diagnostic> mistake(String name, String key, Expression count, int least) {
    if (count.asWritten() instanceof Value.Int number && number.value().doubleValue() >= least) {
      return Optional.empty();
    }
    String kind = PrimitiveTypes.kindOf(count);
    String found = kind.equals("integer") ? count.asWritten().display() : MessageText.a(kind);
    String message =
        "%s of '%s' must be an integer of at least %s, not %s".formatted(key, name, least, found);
    Diagnostic invalid = error("invalid-count", name, message);
    return Optional.of(
        kind.equals("string")
            ? invalid.withHint("if it comes from an input, give that input 'type: integer'")
            : invalid);
  }

  /** An error at the node or the group with this name. */
  private Diagnostic error(String kind, String name, String message) {
    return Diagnostic.error(kind, message)
        .at(origins.of(plan.nodes().containsKey(name) ? "nodes" : "groups", name));
  }
}
