package dev.orrery.app.cli.blueprint;

import dev.orrery.api.Dependency;
import dev.orrery.api.DeploymentInfo;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The deployments around one: all that it uses, directly or not, and all that use it.
 *
 * @param boxes the deployment itself first; none if it has no links
 */
record LinkedDeployments(List<Diagram.Box> boxes, List<Dependency> links) {
  static final LinkedDeployments NONE = new LinkedDeployments(List.of(), List.of());

  static LinkedDeployments of(
      String id,
      List<Dependency> all,
      List<DeploymentInfo> deployments,
      Function<DeploymentInfo, String> stateOf) {
    Set<Dependency> links = along(id, all, Dependency::consumerId, Dependency::producerId);
    links.addAll(along(id, all, Dependency::producerId, Dependency::consumerId));
    Map<String, DeploymentInfo> byId =
        deployments.stream().collect(Collectors.toMap(DeploymentInfo::id, each -> each));
    Stream<String> ends =
        links.stream().flatMap(link -> Stream.of(id, link.consumerId(), link.producerId()));
    return new LinkedDeployments(
        ends.distinct()
            .map(
                each ->
                    new Diagram.Box(
                        each, Optional.ofNullable(byId.get(each)).map(stateOf).orElse("missing")))
            .toList(),
        List.copyOf(links));
  }

  private static Set<Dependency> along(
      String start,
      List<Dependency> all,
      Function<Dependency, String> from,
      Function<Dependency, String> to) {
    Map<String, List<Dependency>> leaving = all.stream().collect(Collectors.groupingBy(from));
    Set<Dependency> found = new LinkedHashSet<>();
    Deque<String> open = new ArrayDeque<>(List.of(start));
    while (!open.isEmpty()) {
      for (Dependency link : leaving.getOrDefault(open.removeFirst(), List.of())) {
        if (found.add(link)) {
          open.add(to.apply(link));
        }
      }
    }
    return found;
  }
}
