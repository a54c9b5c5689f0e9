package dev.orrery.testkit.scenario;

import dev.orrery.dsl.api.value.Value;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An exact amount, or limits for one. */
record ExpectedRange<T extends Comparable<T>>(Optional<T> least, Optional<T> most) {
  static <T extends Comparable<T>> ExpectedRange<T> read(
      ScenarioField field, Function<ScenarioField, T> amount) {
    if (!(field.value() instanceof Value.Dict)) {
      Optional<T> exact = Optional.of(amount.apply(field));
      return new ExpectedRange<>(exact, exact);
    }
    field.allow(List.of("at_least", "at_most"));
    ExpectedRange<T> range =
        new ExpectedRange<>(field.get("at_least").map(amount), field.get("at_most").map(amount));
    if (range.least.isEmpty() && range.most.isEmpty()) {
      throw field.wrong("needs 'at_least' or 'at_most'");
    }
    if (range.least.isPresent() && !range.holds(range.least.get())) {
      throw field.wrong("can never hold: 'at_least' is more than 'at_most'");
    }
    return range;
  }

  boolean holds(T amount) {
    return least.map(limit -> amount.compareTo(limit) >= 0).orElse(true)
        && most.map(limit -> amount.compareTo(limit) <= 0).orElse(true);
  }

  String describe(Function<T, String> shown) {
    if (least.equals(most)) {
      return shown.apply(least.orElseThrow());
    }
    return Stream.concat(
            least.map(shown).map("at least "::concat).stream(),
            most.map(shown).map("at most "::concat).stream())
        .collect(Collectors.joining(" and "));
  }
}
