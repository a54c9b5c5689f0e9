package dev.orrery.testkit;

import dev.orrery.api.Refusal;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Judges a run by the user's checks, and finds the fewest of its faults that fail the same check.
 */
final class Shrinker {
  private static final int MOST_RUNS = 1000;

  private record Failed(SimulatedRun run, Check.Failure failure) {}

  private final RunOrigin origin;
  private final SimulationSetup setup;
  private final List<Check<SimulatedRun>> endConditions;
  private final Set<List<InjectedFault>> tried = new HashSet<>();

  Shrinker(RunOrigin origin, SimulationSetup setup, List<Check<SimulatedRun>> endConditions) {
    this.origin = origin;
    this.setup = setup;
    this.endConditions = endConditions;
  }

  /** Throws a {@link SimulationFailure} if a check fails. */
  void requirePassed(SimulatedRun run) {
    Optional<Failed> failed = judge(run);
    if (failed.isEmpty()) {
      return;
    }
    // A check that names something wrongly is a mistake in the test, and no finding.
    if (failed.get().failure().cause().orElse(null) instanceof Refusal refusal) {
      throw refusal;
    }
    Failed fewest = shrink(failed.get());
    throw new SimulationFailure(fewest.run(), fewest.failure(), run.injected().size());
  }

  private Optional<Failed> judge(SimulatedRun run) {
    return run.failedInvariant()
        .or(() -> Check.firstFailure(endConditions, run, run.writes(), run.duration()))
        .map(failure -> new Failed(run, failure));
  }

  /** Leaves out ever smaller parts of the faults, as delta debugging does. */
  private Failed shrink(Failed first) {
    Failed best = first;
    int part = faultsOf(best).size();
    while (part > 0) {
      Optional<Failed> smaller = failsWithAnyOf(without(faultsOf(best), part), first);
      best = smaller.orElse(best);
      part = smaller.isPresent() ? Math.min(part, faultsOf(best).size()) : part / 2;
    }
    // Faults can cancel each other out, so a list with none to spare may not be the shortest.
    return faultsOf(best).size() < 2
        ? best
        : failsWithAnyOf(faultsOf(first).stream().map(List::of), first).orElse(best);
  }

  private static Stream<List<InjectedFault>> without(List<InjectedFault> all, int part) {
    return IntStream.iterate(0, from -> from < all.size(), from -> from + part)
        .mapToObj(
            from ->
                Stream.concat(all.stream().limit(from), all.stream().skip(from + (long) part))
                    .toList());
  }

  private Optional<Failed> failsWithAnyOf(Stream<List<InjectedFault>> candidates, Failed original) {
    return candidates
        .takeWhile(any -> tried.size() < MOST_RUNS)
        .filter(tried::add)
        .map(faults -> setup.withOnly(faults).with(copy -> copy.seed = original.run().seed()))
        .map(variant -> judge(origin.run(variant)))
        .flatMap(Optional::stream)
        .filter(each -> each.failure().check().equals(original.failure().check()))
        .findFirst();
  }

  private static List<InjectedFault> faultsOf(Failed failed) {
    return failed.run().injected();
  }
}
