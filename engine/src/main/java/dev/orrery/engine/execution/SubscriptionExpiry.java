package dev.orrery.engine.execution;

import dev.orrery.api.Dependency;
import dev.orrery.dsl.api.Evaluator;
import dev.orrery.dsl.api.OutsideReads;
import dev.orrery.dsl.api.RuntimeFacts;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.InstanceCounts;
import dev.orrery.engine.deployment.Subscription;
import dev.orrery.engine.instance.state.InstanceStates;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which subscriptions outlast an execution. */
final class SubscriptionExpiry {
  private SubscriptionExpiry() {}

  /** The deployment's subscriptions from its execution's end on, if they are other than it has. */
  static Optional<List<Subscription>> after(
      Deployment state,
      Layout layout,
      InstanceStates states,
      RuntimeFacts facts,
      InstanceCounts counts) {
    Predicate<String> live = id -> layout.find(id).isPresent() && states.of(id).state().isLive();
    Set<List<String>> renewed =
        state.subscriptions().stream()
            .filter(each -> each.life().isPresent())
            .map(Subscription::holders)
            .collect(Collectors.toSet());
    // An instance that was reinstalled uses only what it has subscribed to since.
    Predicate<Subscription> current =
        each ->
            each.life()
                .map(life -> life == states.of(each.holders().get(0)).life())
                .orElseGet(() -> !renewed.contains(each.holders()));
    List<Subscription> lasting =
        state.subscriptions().stream()
            .filter(each -> each.kind() != Dependency.Kind.FUNCTION)
            .filter(each -> each.holders().stream().allMatch(live))
            .filter(current)
            .toList();
    Stream<Subscription> held = followingTheirProxies(lasting, state.subscriptions());
    Stream<Subscription> read =
        counts.live() == 0
            ? Stream.empty()
            : OutsideReads.deploymentsIn(layout.plan(), new Evaluator(layout, facts)).stream()
                .filter(id -> !id.equals(state.id()))
                .map(Subscription::ofFunction);
    List<Subscription> now = Stream.concat(held, read).toList();
    return Optional.of(now).filter(any -> !now.equals(state.subscriptions()));
  }

  /**
   * What a source holds through a proxy comes from the deployment that the proxy now stands for.
   */
  private static Stream<Subscription> followingTheirProxies(
      List<Subscription> lasting, List<Subscription> all) {
    Map<String, List<String>> before = producersByHolder(all);
    Map<String, List<String>> now = producersByHolder(lasting);
    return lasting.stream()
        .map(
            each -> {
              String proxy = each.holders().get(each.holders().size() - 1);
              List<String> producers = now.getOrDefault(proxy, List.of());
              boolean moved =
                  producers.size() == 1
                      && !producers.contains(each.producerId())
                      && before.getOrDefault(proxy, List.of()).contains(each.producerId());
              return moved ? each.movedTo(producers.get(0)) : each;
            });
  }

  private static Map<String, List<String>> producersByHolder(List<Subscription> subscriptions) {
    return subscriptions.stream()
        .filter(each -> each.holders().size() == 1)
        .collect(
            Collectors.groupingBy(
                each -> each.holders().get(0),
                Collectors.mapping(Subscription::producerId, Collectors.toList())));
  }
}
