package dev.orrery.engine.workflow.update;

import dev.orrery.dsl.api.Scope;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Relationship;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.workflow.lifecycle.InstanceOrder;
import dev.orrery.engine.workflow.lifecycle.PendingInstanceWork;
import dev.orrery.engine.workflow.lifecycle.RelationshipKey;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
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

  /** An {@code establish} is not among them: see {@link LinkInputs}. */
  private static final List<String> CONFIGURING = List.of("preconfigure", "postconfigure");

  private record Read(AttributeReads.Call call, String producer, Optional<Integer> relationship) {}

  private final DeploymentBeforeUpdate current;
  private final Layout layout;
  private final PendingInstanceWork pendingWork;
  private final AttributeReads values;
  private final Map<String, List<Read>> reads = new HashMap<>();
  private final Map<String, Set<String>> consumers = new HashMap<>();

  AttributeConsumers(DeploymentBeforeUpdate current, Layout layout) {
    this.current = current;
    this.layout = layout;
    this.values = new AttributeReads(current, layout);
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
    NodeChanges.lastingValues(node.properties(), List.of(node.operations())).stream()
        .flatMap(AttributeReads::in)
        .forEach(call -> found.add(new Read(call, call.subject(), Optional.empty())));
    for (int index = 0; index < node.relationships().size(); index++) {
      Relationship own = node.relationships().get(index);
      Optional<Integer> at = Optional.of(index);
      CONFIGURING.stream()
          .flatMap(name -> AttributeReads.in(own, name))
          .forEach(
              call ->
                  found.add(
                      new Read(
                          call,
                          call.subject().equals("TARGET") ? own.targetId() : call.subject(),
                          at)));
    }
    found.removeIf(
        read ->
            read.producer().equals(node.id())
                || !layout.plan().nodes().containsKey(read.producer()));
    return found;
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
   * Notes what the consumers of these instances have now. Even one that is owed work gets a note,
   * since a rollout may stop before it, and that work be called off.
   */
  Schedule noting(List<NodeInstance> changing, Predicate<NodeInstance> stays) {
    List<NodeInstance> affected =
        changing.stream()
            .map(NodeInstance::nodeId)
            .distinct()
            .flatMap(producer -> consumers.getOrDefault(producer, Set.of()).stream())
            .distinct()
            .flatMap(nodeId -> layout.instancesOf(nodeId).stream())
            .filter(each -> current.isStarted(each.id()) && stays.test(each))
            .filter(each -> pendingWork.inputsOf(each).isEmpty())
            .toList();
    Schedule.Builder schedule = Schedule.builder();
    InstanceOrder.add(
        schedule,
        affected,
        each ->
            List.of(PendingInstanceWork.notingInputs(Optional.of(values.noteOf(digestsOf(each))))));
    LinkInputs links = new LinkInputs(current, layout);
    Set<String> nodeIds = changing.stream().map(NodeInstance::nodeId).collect(Collectors.toSet());
    InstanceOrder.add(
        schedule,
        layout.instances().stream().filter(stays).toList(),
        each -> links.noting(each, nodeIds));
    return schedule.build();
  }

  boolean hasChanged(NodeInstance instance) {
    return pendingWork
        .inputsOf(instance)
        .filter(any -> current.isStarted(instance.id()))
        .filter(noted -> values.differ(noted, digestsOf(instance)))
        .isPresent();
  }

  /** At an update's end, only the note of a change that nothing has acted on stays. */
  List<Step> settling(NodeInstance instance) {
    Optional<Value> wanted = Optional.of(STALE).filter(any -> hasChanged(instance));
    return wanted.equals(pendingWork.inputsOf(instance))
        ? List.of()
        : List.of(PendingInstanceWork.notingInputs(wanted));
  }

  private Map<String, Value> digestsOf(NodeInstance instance) {
    Map<String, Value> digests = new LinkedHashMap<>();
    for (Read read : reads.getOrDefault(instance.nodeId(), List.of())) {
      Stream<Scope> scopes =
          read.relationship().isEmpty()
              ? Stream.of(Scope.node(instance.id()))
              : instance.links().stream()
                  .filter(link -> link.relationship() == read.relationship().get())
                  .map(link -> Scope.relationship(instance.id(), link.targetId()));
      String place =
          read.relationship()
              .map(at -> RelationshipKey.of(layout.nodeOf(instance), at))
              .map(key -> key.type() + ":" + key.targetNode())
              .orElse("");
      digests.put(AttributeReads.nameOf(read.call(), place), values.digestOf(read.call(), scopes));
    }
    return digests;
  }
}
