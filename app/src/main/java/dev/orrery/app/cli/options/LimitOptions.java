package dev.orrery.app.cli.options;

import dev.orrery.api.ExecutionLimits;
import dev.orrery.api.Refusal;
import dev.orrery.app.cli.session.CommandFailure;
import java.time.Duration;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The time limit and the retry options of an execution, or of a schedule's executions. */
public final class LimitOptions {
  private static final Duration LONGEST_INTERVAL = Duration.ofDays(30);

  @Option(
      names = "--time-limit",
      paramLabel = "TIME",
      description = "Kill the execution, and fail it, after so long: such as 90s, 10min or 2h.")
  Optional<String> timeLimit = Optional.empty();

  @Option(
      names = "--task-retries",
      paramLabel = "N",
      description = "How often to retry a failed operation; -1 for no limit (default: 5).")
  Optional<Integer> retries = Optional.empty();

  @Option(
      names = "--task-retry-interval",
      paramLabel = "SECONDS",
      description = "The pause before a retry (default: 1).")
  Optional<Double> interval = Optional.empty();

  /** Those that were given. It ends the command if one makes no sense. */
  public ExecutionLimits read() {
    if (retries.filter(count -> count < -1).isPresent()) {
      throw CommandFailure.usage("--task-retries must be 0 or more, or -1 for no limit");
    }
    long longest = LONGEST_INTERVAL.toSeconds();
    if (!interval.map(seconds -> seconds >= 0 && seconds <= longest).orElse(true)) {
      throw CommandFailure.usage("--task-retry-interval must be from 0 to " + longest + " seconds");
    }
    try {
      return new ExecutionLimits(
          timeLimit.map(ExecutionLimits::durationOf),
          retries,
          interval.map(seconds -> Duration.ofMillis(Math.round(seconds * 1000))));
    } catch (Refusal e) {
      throw CommandFailure.usage("--time-limit: " + e.getMessage());
    }
  }
}
