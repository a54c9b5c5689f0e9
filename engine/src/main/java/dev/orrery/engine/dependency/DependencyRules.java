package dev.orrery.engine.dependency;

import dev.orrery.api.Dependency;
import dev.orrery.api.Refusal;
import dev.orrery.engine.deployment.Principal;
import dev.orrery.engine.workflow.WorkflowParameters;
import dev.orrery.spi.storage.Catalog;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The rules that follow from who uses whom. Every call may block. */
public record DependencyRules(Catalog catalog) {
  /**
   * Keeps a deployment from being taken down under its consumers. The one that asks does not count,
   * nor do the deployment's own children, which go with it.
   *
   * @param verb what is refused, such as "uninstall"
   */
  public void requireUnused(String id, String verb, String requestedBy) {
    requireUnused(id, verb, requestedBy, Set.of());
  }

  /** The same, where these go with it too. */
  void requireUnused(String id, String verb, String requestedBy, Set<String> going) {
    Set<String> consumers = new TreeSet<>();
    catalog.consumersOf(id).forEach(each -> consumers.add(each.consumerId()));
    consumers.removeIf(going::contains);
    Principal.named(requestedBy).deploymentId().ifPresent(consumers::remove);
    if (!consumers.isEmpty()) {
      consumers.removeAll(withChildren(id));
    }
    if (!consumers.isEmpty()) {
      String them = consumers.size() == 1 ? "that" : "those";
      throw Refusal.conflict(
          "the deployment '%s' is used by %s. Uninstall %s first, or force the %s"
              .formatted(id, WorkflowParameters.listed(consumers), them, verb));
    }
  }

  /** The deployments that it made, and will delete. */
  public List<String> childrenOf(String id) {
    return catalog.producersOf(id).stream()
        .filter(each -> each.kind() == Dependency.Kind.CHILD)
        .map(Dependency::producerId)
        .toList();
  }

  /** The deployment, its children, and all who use one of those, however indirectly. */
  public Set<String> touchedBy(String id) {
    return reach(
            withChildren(id),
            each -> catalog.consumersOf(each).stream().map(Dependency::consumerId))
        .keySet();
  }

  /** The proxies and parents of a deployment, and of all that read it with functions. */
  public List<Dependency> holdersOfValuesFrom(String id) {
    Predicate<Dependency> isFunction = each -> each.kind() == Dependency.Kind.FUNCTION;
    Map<String, String> readers =
        reach(
            Set.of(id),
            each ->
                catalog.consumersOf(each).stream().filter(isFunction).map(Dependency::consumerId));
    return readers.keySet().stream()
        .flatMap(each -> catalog.consumersOf(each).stream())
        .filter(isFunction.negate())
        .toList();
  }

  /** Refuses a use of the producer that would have deployments wait for each other. */
  public void requireNoCycle(String consumerId, String producerId) {
    Map<String, String> reachedFrom =
        reach(
            Set.of(producerId),
            id ->
                catalog.producersOf(id).stream()
                    .filter(each -> each.kind() != Dependency.Kind.FUNCTION)
                    .map(Dependency::producerId));
    if (!reachedFrom.containsKey(consumerId)) {
      return;
    }
    Deque<String> cycle = new ArrayDeque<>(List.of(consumerId));
    while (!cycle.getFirst().equals(producerId)) {
      cycle.addFirst(Objects.requireNonNull(reachedFrom.get(cycle.getFirst())));
    }
    cycle.addFirst(consumerId);
    throw Refusal.conflict("deployments use each other in a cycle: " + String.join(" -> ", cycle));
  }

  /** The deployment, its children, and theirs. */
  Set<String> withChildren(String id) {
    return reach(Set.of(id), each -> childrenOf(each).stream()).keySet();
  }

  /** The starts and all that they lead to, nearest first, each with the one before it. */
  static Map<String, String> reach(Set<String> starts, Function<String, Stream<String>> next) {
    Map<String, String> reachedFrom = new LinkedHashMap<>();
    starts.forEach(id -> reachedFrom.put(id, id));
    Deque<String> open = new ArrayDeque<>(starts);
    while (!open.isEmpty()) {
      String from = open.removeFirst();
      next.apply(from).filter(to -> reachedFrom.putIfAbsent(to, from) == null).forEach(open::add);
    }
    return reachedFrom;
  }
}
