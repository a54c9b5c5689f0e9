package dev.orrery.testkit.scenario;

import java.util.Optional;

/** How hard to search. What is absent is left to a wider scope. */
record SearchEffort(Optional<Long> seed, Optional<Integer> runs, Optional<Boolean> crashSweep) {
  static final SearchEffort UNSAID =
      new SearchEffort(Optional.empty(), Optional.empty(), Optional.empty());

  static SearchEffort read(ScenarioField owner) {
    return new SearchEffort(
        owner.get("seed").map(ScenarioField::number),
        owner.get("runs").map(field -> field.countFrom(0)),
        owner.get("crash_sweep").map(ScenarioField::flag));
  }

  SearchEffort or(SearchEffort wider) {
    return new SearchEffort(
        seed.or(wider::seed), runs.or(wider::runs), crashSweep.or(wider::crashSweep));
  }
}
