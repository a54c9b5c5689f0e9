package dev.orrery.engine.dependency;

import dev.orrery.api.Caller;
import dev.orrery.api.Dependency;
import dev.orrery.api.Refusal;
import dev.orrery.engine.workflow.WorkflowParameters;
import dev.orrery.spi.storage.Catalog;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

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
    Caller.named(requestedBy).map(Caller::deploymentId).ifPresent(consumers::remove);
    if (!consumers.isEmpty()) {
      consumers.removeAll(reach(id, each -> each.kind() == Dependency.Kind.CHILD).keySet());
    }
    if (!consumers.isEmpty()) {
      throw new Refusal(
          Refusal.Reason.CONFLICT,
          "the deployment '%s' is used by %s. Uninstall %s first, or force the %s"
              .formatted(
                  id,
                  WorkflowParameters.listed(consumers),
                  consumers.size() == 1 ? "that" : "those",
                  verb));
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
    Set<String> touched =
        new HashSet<>(reach(id, each -> each.kind() == Dependency.Kind.CHILD).keySet());
    Deque<String> open = new ArrayDeque<>(touched);
    while (!open.isEmpty()) {
      catalog.consumersOf(open.removeFirst()).stream()
          .map(Dependency::consumerId)
          .filter(touched::add)
          .forEach(open::add);
    }
    return touched;
  }

  /** The proxies and parents of a deployment, and of all that read it with functions. */
  public List<Dependency> holdersOfValuesFrom(String id) {
    List<Dependency> holders = new ArrayList<>();
    Set<String> seen = new HashSet<>(Set.of(id));
    Deque<String> open = new ArrayDeque<>(seen);
    while (!open.isEmpty()) {
      for (Dependency each : catalog.consumersOf(open.removeFirst())) {
        if (each.kind() != Dependency.Kind.FUNCTION) {
          holders.add(each);
        } else if (seen.add(each.consumerId())) {
          open.add(each.consumerId());
        }
      }
    }
    return holders;
  }

  /** Refuses a use of the producer that would have deployments wait for each other. */
  public void requireNoCycle(String consumerId, String producerId) {
    Map<String, String> reachedFrom =
        reach(producerId, each -> each.kind() != Dependency.Kind.FUNCTION);
    if (!reachedFrom.containsKey(consumerId)) {
      return;
    }
    Deque<String> cycle = new ArrayDeque<>(List.of(consumerId));
    while (!cycle.getFirst().equals(producerId)) {
      cycle.addFirst(Objects.requireNonNull(reachedFrom.get(cycle.getFirst())));
    }
    cycle.addFirst(consumerId);
    throw new Refusal(
        Refusal.Reason.CONFLICT,
        "deployments use each other in a cycle: " + String.join(" -> ", cycle));
  }

  /** The deployment and all that it leads to along such links, each with the one before it. */
  private Map<String, String> reach(String id, Predicate<Dependency> followed) {
    Map<String, String> reachedFrom = new HashMap<>(Map.of(id, id));
    Deque<String> open = new ArrayDeque<>(List.of(id));
    while (!open.isEmpty()) {
      for (Dependency each : catalog.producersOf(open.removeFirst())) {
        if (followed.test(each)
            && reachedFrom.putIfAbsent(each.producerId(), each.consumerId()) == null) {
          open.add(each.producerId());
        }
      }
    }
    return reachedFrom;
  }
}
