package dev.orrery.engine.dependency;

import dev.orrery.api.Dependency;
import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.Label;
import dev.orrery.spi.storage.Catalog;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The deployments whose parent label leads to one, which a recursive uninstall takes down with it.
 * Every call may block.
 */
public final class Descendants {
  private final String rootId;
  private final Catalog catalog;
  private final Map<String, List<String>> parents = new HashMap<>();

  /** The root and its descendants, nearest first. */
  private final Set<String> members = new LinkedHashSet<>();

  public Descendants(Catalog catalog, String rootId) {
    this.rootId = rootId;
    this.catalog = catalog;
    Map<String, List<String>> children = new HashMap<>();
    for (DeploymentInfo each : catalog.deployments()) {
      parents.put(each.id(), each.valuesOf(Label.PARENT));
      for (String parent : each.valuesOf(Label.PARENT)) {
        children.computeIfAbsent(parent, any -> new ArrayList<>()).add(each.id());
      }
    }
    members.addAll(reach(rootId, id -> children.getOrDefault(id, List.of())));
  }

  /** Refuses if any deployment that would stay uses the root or one of them. */
  public void requireUnused(String requestedBy) {
    DependencyRules dependencies = new DependencyRules(catalog);
    Set<String> going = new HashSet<>();
    members.forEach(id -> going.addAll(dependencies.withChildren(id)));
    members.forEach(id -> dependencies.requireUnused(id, "uninstall", requestedBy, going));
  }

  /**
   * Each before those that it uses or belongs to, and otherwise the deepest first. One that another
   * of the family made is left to that one's own uninstall.
   */
  public List<String> inOrderOfUninstall() {
    Map<String, List<String>> needs = new HashMap<>();
    Map<String, Set<String>> needed = new HashMap<>();
    List<String> waiting = new ArrayList<>(members);
    for (String id : members) {
      needed.put(id, reach(id, each -> needs.computeIfAbsent(each, this::neededBy)));
      waiting.removeAll(new DependencyRules(catalog).childrenOf(id));
    }
    waiting.remove(rootId);
    Collections.reverse(waiting);
    BiPredicate<String, String> uses = (a, b) -> needed.getOrDefault(a, Set.of()).contains(b);
    List<String> order = new ArrayList<>();
    while (!waiting.isEmpty()) {
      // Those that need each other hold each other up for nothing.
      String next =
          waiting.stream()
              .filter(
                  id -> waiting.stream().noneMatch(by -> uses.test(by, id) && !uses.test(id, by)))
              .findFirst()
              .orElseThrow();
      waiting.remove(next);
      order.add(next);
    }
    return order;
  }

  /** The root goes last whatever it uses. */
  private List<String> neededBy(String id) {
    return id.equals(rootId)
        ? List.of()
        : Stream.concat(
                catalog.producersOf(id).stream().map(Dependency::producerId),
                parents.getOrDefault(id, List.of()).stream())
            .toList();
  }

  private static Set<String> reach(String start, Function<String, List<String>> next) {
    return DependencyRules.reach(Set.of(start), id -> next.apply(id).stream()).keySet();
  }
}
