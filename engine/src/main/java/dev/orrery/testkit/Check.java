package dev.orrery.testkit;

import dev.orrery.api.Refusal;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** A user's condition on a {@link SimulatedMoment} or on a whole run. */
record Check<T>(String name, Predicate<T> holds) {
  /**
   * A check that did not hold.
   *
   * @param write how many journal writes the run had made
   * @param cause what the check threw
   */
  record Failure(
      String check, String problem, int write, Duration elapsed, Optional<Throwable> cause) {
    static Failure thrown(String check, Throwable e, int write, Duration elapsed) {
      boolean worded = e instanceof AssertionError || e instanceof Refusal;
      String problem = worded && e.getMessage() != null ? e.getMessage().strip() : e.toString();
      return new Failure(check, problem, write, elapsed, Optional.of(e));
    }
  }

  /** The first of the checks that does not hold. */
  static <T> Optional<Failure> firstFailure(
      List<Check<T>> checks, T subject, int write, Duration elapsed) {
    for (Check<T> check : checks) {
      try {
        if (!check.holds.test(subject)) {
          return Optional.of(
              new Failure(check.name, "it does not hold", write, elapsed, Optional.empty()));
        }
      } catch (AssertionError | RuntimeException e) {
        return Optional.of(Failure.thrown(check.name, e, write, elapsed));
      }
    }
    return Optional.empty();
  }
}
