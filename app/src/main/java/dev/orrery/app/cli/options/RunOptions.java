package dev.orrery.app.cli.options;

import com.typesafe.config.Config;
import dev.orrery.api.Arguments;
import dev.orrery.api.ExecutionLimits;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.update.UpdateRequest;
import dev.orrery.app.cli.session.CliSession;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BiFunction;
import picocli.CommandLine.Mixin;

/** The options of every command that starts an execution. */
public final class RunOptions {
  private static final String RETRIES = "orrery.operations.retries";
  private static final String INTERVAL = "orrery.operations.retry-interval";

  @Mixin LimitOptions limits;

  @Mixin ConcurrencyOption concurrency;

  /** Checks the options and prepares the session, before its engine opens. */
  public void applyTo(CliSession session) {
    ExecutionLimits given = limits.read();
    given.taskRetries().ifPresent(count -> session.set(RETRIES, count));
    given.taskRetryInterval().ifPresent(pause -> session.set(INTERVAL, pause));
    concurrency.applyTo(session);
    session.expectWork();
  }

  public ExecutionRequest request(
      CliSession session, String deployment, String workflow, Arguments given) {
    ExecutionRequest request =
        ExecutionRequest.of(deployment, workflow, session.user())
            .withParameters(given)
            .withLimits(limits.read());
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

  public Optional<Duration> timeLimit() {
    return limits.read().timeLimit();
  }
}
