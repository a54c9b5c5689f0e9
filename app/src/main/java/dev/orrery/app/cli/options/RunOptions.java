package dev.orrery.app.cli.options;

import com.typesafe.config.Config;
import dev.orrery.api.Arguments;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.update.UpdateRequest;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.CommandFailure;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BiFunction;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of every command that starts an execution. */
public final class RunOptions {
  private static final String RETRIES = "orrery.operations.retries";
  private static final String INTERVAL = "orrery.operations.retry-interval";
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
  public void applyTo(CliSession session) {
    if (retries.filter(count -> count < -1).isPresent()) {
      throw CommandFailure.usage("--task-retries must be 0 or more, or -1 for no limit");
    }
    long longest = LONGEST_INTERVAL.toSeconds();
    if (!interval.map(seconds -> seconds >= 0 && seconds <= longest).orElse(true)) {
      throw CommandFailure.usage("--task-retry-interval must be from 0 to " + longest + " seconds");
    }
    retries.ifPresent(count -> session.set(RETRIES, count));
    pause().ifPresent(pause -> session.set(INTERVAL, pause));
    concurrency.applyTo(session);
    session.expectWork();
  }

  public ExecutionRequest request(
      CliSession session, String deployment, String workflow, Arguments given) {
    ExecutionRequest request =
        ExecutionRequest.of(deployment, workflow, session.user()).withParameters(given);
    return withRetries(
        request,
        session,
        ExecutionRequest::withTaskRetries,
        ExecutionRequest::withTaskRetryInterval);
  }

  public UpdateRequest applyTo(UpdateRequest request, CliSession session) {
    return withRetries(
        request, session, UpdateRequest::withTaskRetries, UpdateRequest::withTaskRetryInterval);
  }

  /** The engine may be in another process, with other settings. */
  private static <T> T withRetries(
      T request,
      CliSession session,
      BiFunction<T, Integer, T> limit,
      BiFunction<T, Duration, T> pause) {
    Config settings = session.settings();
    T limited =
        settings.hasPath(RETRIES) ? limit.apply(request, settings.getInt(RETRIES)) : request;
    return settings.hasPath(INTERVAL)
        ? pause.apply(limited, settings.getDuration(INTERVAL))
        : limited;
  }

  private Optional<Duration> pause() {
    return interval.map(seconds -> Duration.ofMillis(Math.round(seconds * 1000)));
  }
}
