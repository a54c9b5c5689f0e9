package dev.orrery.testkit;

import dev.orrery.api.OperationRef;
import dev.orrery.api.Refusal;
import dev.orrery.api.Side;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Link;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Relationship;
import dev.orrery.spi.workflow.Step;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Names operations as a person would, in the form {@code WHO.OPERATION}.
 *
 * <p>{@code WHO} is a node, {@code node#index} or an instance's id; or two of those, as in {@code
 * web>db}, for one relationship. {@code OPERATION} is a short or a full name, after {@code source.}
 * or {@code target.} for one side.
 */
record OperationSelector(String text) {
  static OperationSelector of(String who, String operation) {
    return new OperationSelector(who + "." + operation);
  }

  boolean matches(OperationRef operation, Layout layout) {
    // Every rule is asked about every attempt, and most are for another node.
    String id = operation.instanceId();
    if (!text.startsWith(id)
        && !text.startsWith(layout.find(id).map(NodeInstance::nodeId).orElse(id))) {
      return false;
    }
    return spellingsOfWho(operation, layout).stream()
        .filter(who -> text.startsWith(who + "."))
        .map(who -> text.substring(who.length() + 1))
        .anyMatch(spellingsOfName(operation)::contains);
  }

  private static List<String> spellingsOfWho(OperationRef operation, Layout layout) {
    List<String> sources = spellingsOf(operation.instanceId(), layout);
    List<String> all = new ArrayList<>(sources);
    if (operation.relationship().isPresent()) {
      for (String target : spellingsOf(operation.relationship().get().targetId(), layout)) {
        sources.forEach(source -> all.add(source + ">" + target));
      }
    }
    return all;
  }

  private static List<String> spellingsOf(String instanceId, Layout layout) {
    return layout
        .find(instanceId)
        .map(it -> List.of(it.nodeId(), it.nodeId() + "#" + it.index(), instanceId))
        .orElse(List.of(instanceId));
  }

  private static List<String> spellingsOfName(OperationRef operation) {
    List<String> all = new ArrayList<>(List.of(operation.shortName(), operation.name()));
    Optional<String> side = operation.relationship().map(across -> across.side().label() + ".");
    side.ifPresent(it -> all.addAll(List.of(it + operation.shortName(), it + operation.name())));
    return all;
  }

  /**
   * The mapped operations that this names, in the first layout where it names any.
   *
   * @throws Refusal if there is none, with what a layout that has the node offers, or else the
   *     first
   */
  List<OperationRef> resolve(Stream<Layout> layouts) {
    List<Refusal> refusals = new ArrayList<>();
    for (Iterator<Layout> each = layouts.iterator(); each.hasNext(); ) {
      Layout layout = each.next();
      try {
        return resolveIn(layout);
      } catch (Refusal e) {
        refusals.add(namedIn(layout).isEmpty() ? refusals.size() : 0, e);
      }
    }
    throw refusals.get(0);
  }

  private List<NodeInstance> namedIn(Layout layout) {
    return layout.instances().stream()
        .filter(instance -> spellingsOf(instance.id(), layout).stream().anyMatch(this::beginsWith))
        .toList();
  }

  private List<OperationRef> resolveIn(Layout layout) {
    List<NodeInstance> named = namedIn(layout);
    if (named.isEmpty()) {
      Stream<String> nodes =
          layout.plan().nodes().keySet().stream()
              .filter(node -> !layout.instancesOf(node).isEmpty());
      throw unknown("names no node with an instance", "the nodes are", nodes);
    }
    List<OperationRef> mapped =
        named.stream().flatMap(instance -> mappedOn(instance, layout)).toList();
    List<OperationRef> found = mapped.stream().filter(each -> matches(each, layout)).toList();
    if (found.isEmpty()) {
      throw unknown(
          "names no mapped operation",
          "that node maps",
          mapped.stream().map(each -> label(each, layout)));
    }
    return found;
  }

  private boolean beginsWith(String who) {
    return text.startsWith(who + ".") || text.startsWith(who + ">");
  }

  private static Stream<OperationRef> mappedOn(NodeInstance instance, Layout layout) {
    Stream.Builder<Step.RunOperation> steps = Stream.builder();
    layout.nodeOf(instance).operations().keySet().forEach(name -> steps.add(Step.run(name)));
    for (Link link : instance.links()) {
      Relationship relationship = layout.relationship(instance, link);
      for (String name : relationship.sourceOperations().keySet()) {
        steps.add(Step.run(name, link, Side.SOURCE));
      }
      for (String name : relationship.targetOperations().keySet()) {
        steps.add(Step.run(name, link, Side.TARGET));
      }
    }
    return steps.build().map(step -> step.on(instance.id()));
  }

  /** The selector for this operation on every instance of its node. */
  static String label(OperationRef operation, Layout layout) {
    return label(operation, id -> spellingsOf(id, layout).get(0));
  }

  static String label(OperationRef operation, UnaryOperator<String> nodeOf) {
    String node = nodeOf.apply(operation.instanceId());
    if (operation.relationship().isEmpty()) {
      return node + "." + operation.shortName();
    }
    OperationRef.Across across = operation.relationship().get();
    String target = nodeOf.apply(across.targetId());
    return "%s>%s.%s.%s".formatted(node, target, across.side().label(), operation.shortName());
  }

  private Refusal unknown(String problem, String introduction, Stream<String> choices) {
    List<String> all = choices.distinct().toList();
    String listed =
        all.isEmpty() ? "none" : all.stream().limit(30).collect(Collectors.joining(", "));
    return Refusal.invalid(
        "'%s' %s (%s %s%s)"
            .formatted(text, problem, introduction, listed, all.size() > 30 ? ", ..." : ""));
  }
}
