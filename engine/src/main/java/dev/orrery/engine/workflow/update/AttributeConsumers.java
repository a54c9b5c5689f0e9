package dev.orrery.engine.workflow.update;

import dev.orrery.api.Digest;
import dev.orrery.dsl.api.EvaluationException;
import dev.orrery.dsl.api.Evaluator;
import dev.orrery.dsl.api.Scope;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Intrinsic;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Relationship;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.engine.workflow.lifecycle.InstanceOrder;
import dev.orrery.engine.workflow.lifecycle.PendingInstanceWork;
import dev.orrery.engine.workflow.lifecycle.StepCollector;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The instances that were made from other nodes' attributes. Before an update touches such a node,
 * each notes a digest of what it took, so that a change is found even by a later update.
 */
final class AttributeConsumers {
  static final String REASON = "an attribute that it took as an input changed";

  /** In place of the digest, when an update has ended and left the instance as it was. */
  static final Value STALE = Value.of("changed");

  private static final Set<Intrinsic> FUNCTIONS =
      Set.of(Intrinsic.GET_ATTRIBUTE, Intrinsic.GET_ATTRIBUTES_LIST, Intrinsic.GET_ATTRIBUTES_DICT);

  /** An {@code establish} is not among them: it runs again whenever its target is reinstalled. */
  private static final List<String> CONFIGURING =
      List.of(
          StepCollector.RELATIONSHIP + "preconfigure",
          StepCollector.RELATIONSHIP + "postconfigure");

  private record Read(Expression call, String producer, Optional<Integer> relationship) {}

  private final DeploymentBeforeUpdate current;
  private final Layout layout;
  private final PendingInstanceWork pendingWork;
  private final Map<String, List<Read>> reads = new HashMap<>();
  private final Map<String, Set<String>> consumers = new HashMap<>();

  AttributeConsumers(DeploymentBeforeUpdate current, Layout layout) {
    this.current = current;
    this.layout = layout;
    this.pendingWork = current.pendingWork();
    for (Node node : layout.plan().nodes().values()) {
      List<Read> own = readsOf(node);
      reads.put(node.id(), own);
      own.forEach(
          read ->
              consumers
                  .computeIfAbsent(read.producer(), any -> new LinkedHashSet<>())
                  .add(node.id()));
    }
  }

  private List<Read> readsOf(Node node) {
    List<Read> found = new ArrayList<>();
    NodeChanges.lastingValues(node.properties(), List.of(node.operations()))
        .forEach(value -> collect(value, node, Optional.empty(), found));
    for (int index = 0; index < node.relationships().size(); index++) {
      Relationship own = node.relationships().get(index);
      Optional<Integer> at = Optional.of(index);
      Stream.of(own.sourceOperations(), own.targetOperations())
          .flatMap(side -> CONFIGURING.stream().flatMap(name -> Stream.ofNullable(side.get(name))))
          .flatMap(operation -> operation.inputs().values().stream())
          .forEach(value -> collect(value, node, at, found));
    }
    return found;
  }

  private void collect(
      Expression value, Node node, Optional<Integer> relationship, List<Read> found) {
    if (value instanceof Expression.Call call) {
      call.argument()
          .asList()
          .filter(any -> FUNCTIONS.contains(call.function()))
          .flatMap(arguments -> arguments.stream().findFirst())
          .map(first -> first.asWritten().display())
          .flatMap(
              name ->
                  name.equals("TARGET")
                      ? relationship.map(at -> node.relationships().get(at).targetId())
                      : Optional.of(name))
          .filter(name -> !name.equals(node.id()) && layout.plan().nodes().containsKey(name))
          .ifPresent(producer -> found.add(new Read(call, producer, relationship)));
      collect(call.argument(), node, relationship, found);
    } else if (value instanceof Expression.Items list) {
      list.items().forEach(item -> collect(item, node, relationship, found));
    } else if (value instanceof Expression.Dict map) {
      map.entries().values().forEach(entry -> collect(entry, node, relationship, found));
    }
  }

  Set<String> producersOf(String nodeId) {
    return reads.getOrDefault(nodeId, List.of()).stream()
        .map(Read::producer)
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /** The nodes that read these, and those that read them in turn. */
  Set<String> downstreamOf(Collection<String> nodeIds) {
    Set<String> reached = new LinkedHashSet<>();
    Deque<String> producers = new ArrayDeque<>(nodeIds);
    while (!producers.isEmpty()) {
      consumers.getOrDefault(producers.pop(), Set.of()).stream()
          .filter(reached::add)
          .forEach(producers::add);
    }
    return reached;
  }

  /**
   * Notes what the consumers of these instances have now.
   *
   * @param renewed the consumers that are made anew or updated anyway, after their producers
   */
  Schedule noting(Stream<NodeInstance> changing, Predicate<NodeInstance> renewed) {
    List<NodeInstance> affected =
        changing
            .map(NodeInstance::nodeId)
            .distinct()
            .flatMap(producer -> consumers.getOrDefault(producer, Set.of()).stream())
            .distinct()
            .flatMap(nodeId -> layout.instancesOf(nodeId).stream())
            .filter(each -> current.isStarted(each.id()) && !renewed.test(each))
            .filter(each -> pendingWork.inputsOf(each).isEmpty())
            .toList();
    return InstanceOrder.none(
        affected,
        each ->
            List.of(
                PendingInstanceWork.notingInputs(
                    Optional.of(current.secrecy().encrypt(digestOf(each))))));
  }

  boolean hasChanged(NodeInstance instance) {
    return pendingWork
        .inputsOf(instance)
        .filter(any -> current.isStarted(instance.id()))
        .filter(noted -> !clear(noted).equals(clear(digestOf(instance))))
        .isPresent();
  }

  /** At an update's end, only the note of a change that nothing has acted on stays. */
  List<Step> settling(NodeInstance instance) {
    Optional<Value> wanted = Optional.of(STALE).filter(any -> hasChanged(instance));
    return wanted.equals(pendingWork.inputsOf(instance))
        ? List.of()
        : List.of(PendingInstanceWork.notingInputs(wanted));
  }

  /** The digest of a password would let anyone test guesses, so it is as sensitive. */
  private Value digestOf(NodeInstance instance) {
    List<Value> values = new ArrayList<>();
    for (Read read : reads.getOrDefault(instance.nodeId(), List.of())) {
      Stream<Scope> scopes =
          read.relationship().isEmpty()
              ? Stream.of(Scope.node(instance.id()))
              : instance.links().stream()
                  .filter(link -> link.relationship() == read.relationship().get())
                  .map(link -> Scope.relationship(instance.id(), link.targetId()));
      scopes.forEach(scope -> values.add(valueOf(read, scope)));
    }
    // Sorted, so that another order in the blueprint is no change.
    String text =
        values.stream()
            .map(each -> ValueJson.write(clear(each)))
            .distinct()
            .sorted()
            .collect(Collectors.joining("\n"));
    Value digest = Value.of(Digest.of(text.getBytes(StandardCharsets.UTF_8)).hex());
    return values.stream().anyMatch(Sensitives::isIn) ? Sensitives.mark(digest) : digest;
  }

  private Value valueOf(Read read, Scope scope) {
    try {
      Value value = new Evaluator(layout, current.facts()).evaluate(read.call(), scope);
      return new Value.Items(List.of(read.call().asWritten(), value));
    } catch (EvaluationException unknown) {
      return Value.none();
    }
  }

  private Value clear(Value value) {
    return Sensitives.reveal(current.facts().decrypt(value));
  }
}
