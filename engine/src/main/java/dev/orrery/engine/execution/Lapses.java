package dev.orrery.engine.execution;

import dev.orrery.api.Dependency;
import dev.orrery.dsl.api.Evaluator;
import dev.orrery.dsl.api.OutsideReads;
import dev.orrery.dsl.api.RuntimeFacts;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.engine.deployment.Census;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.Subscription;
import dev.orrery.engine.instance.View;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Which subscriptions outlast an execution. */
final class Lapses {
  private Lapses() {}

  /** The deployment's subscriptions from its execution's end on, if they are other than it has. */
  static Optional<List<Subscription>> after(
      Deployment state, Layout layout, View view, RuntimeFacts facts, Census census) {
    Predicate<String> live = id -> layout.find(id).isPresent() && view.of(id).state().isLive();
    Stream<Subscription> held =
        state.subscriptions().stream()
            .filter(each -> each.kind() != Dependency.Kind.FUNCTION)
            .filter(each -> each.holders().stream().allMatch(live));
    Stream<Subscription> read =
        census.live() == 0
            ? Stream.empty()
            : OutsideReads.deploymentsIn(layout.plan(), new Evaluator(layout, facts)).stream()
                .filter(id -> !id.equals(state.id()))
                .map(Subscription::ofFunction);
    List<Subscription> now = Stream.concat(held, read).toList();
    return Optional.of(now).filter(any -> !now.equals(state.subscriptions()));
  }
}
