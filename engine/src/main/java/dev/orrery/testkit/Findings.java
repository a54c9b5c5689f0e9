package dev.orrery.testkit;

import java.util.List;
import java.util.OptionalInt;

/**
 * What many runs of one simulation showed.
 *
 * @param baseline the run that the others were compared with
 * @param runs how many others there were
 * @param deviations those that went otherwise
 */
public record Findings(SimulatedRun baseline, int runs, List<Deviation> deviations) {
  public Findings {
    deviations = List.copyOf(deviations);
  }

  /**
   * A run that ended otherwise than the baseline, or broke a promise.
   *
   * @param crashedAfterWrite where a sweep crashed it. If that was during an attempt, this is
   *     absent and the first problem names the crash
   * @param problems each in one line
   */
  public record Deviation(long seed, OptionalInt crashedAfterWrite, List<String> problems) {
    public Deviation {
      problems = List.copyOf(problems);
    }

    @Override
    public String toString() {
      String crash =
          crashedAfterWrite.isPresent()
              ? ", crash after write " + crashedAfterWrite.getAsInt()
              : "";
      return "seed " + seed + crash + ": " + String.join("; ", problems);
    }
  }
}
