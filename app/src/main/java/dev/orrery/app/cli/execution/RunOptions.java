package dev.orrery.app.cli.execution;

import dev.orrery.api.Arguments;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.app.cli.session.CommandFailure;
import dev.orrery.app.cli.session.Session;
import java.time.Duration;
import java.util.Optional;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of every command that starts an execution. */
public final class RunOptions {
  private static final Duration LONGEST_INTERVAL = Duration.ofDays(30);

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

  @Mixin ConcurrencyOption concurrency;

  /** Checks the options and prepares the session, before its engine opens. */
  public void applyTo(Session session) {
    if (retries.filter(count -> count < -1).isPresent()) {
      throw CommandFailure.usage("--task-retries must be 0 or more, or -1 for no limit");
    }
    long longest = LONGEST_INTERVAL.toSeconds();
    if (!interval.map(seconds -> seconds >= 0 && seconds <= longest).orElse(true)) {
      throw CommandFailure.usage("--task-retry-interval must be from 0 to " + longest + " seconds");
    }
    retries.ifPresent(count -> session.set("orrery.operations.retries", count));
    pause().ifPresent(pause -> session.set("orrery.operations.retry-interval", pause));
    concurrency.applyTo(session);
    session.expectWork();
  }

  ExecutionRequest request(Session session, String deployment, String workflow, Arguments given) {
    ExecutionRequest request =
        ExecutionRequest.of(deployment, workflow, session.user()).withParameters(given);
    request = retries.map(request::withTaskRetries).orElse(request);
    return pause().map(request::withTaskRetryInterval).orElse(request);
  }

  private Optional<Duration> pause() {
    return interval.map(seconds -> Duration.ofMillis(Math.round(seconds * 1000)));
  }
}
