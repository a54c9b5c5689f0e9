package dev.orrery.server.http;

import dev.orrery.rest.access.Login;
import dev.orrery.rest.support.Futures;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts the responses that stay open, and ends those whose credentials have been revoked. */
final class OpenResponses implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(OpenResponses.class);

  /** They are looked up, not heard of, since any node of a cluster may have revoked them. */
  private static final Duration CHECKED_EVERY = Duration.ofSeconds(3);

  private final int most;
  private final Map<Runnable, Login> open = new ConcurrentHashMap<>();
  private final ScheduledExecutorService checker =
      Executors.newSingleThreadScheduledExecutor(Futures.daemons("login-check"));

  OpenResponses(int most) {
    this.most = most;
    var unused =
        checker.scheduleWithFixedDelay(
            this::endRevoked,
            CHECKED_EVERY.toMillis(),
            CHECKED_EVERY.toMillis(),
            TimeUnit.MILLISECONDS);
  }

  boolean areTooMany() {
    return open.size() >= most;
  }

  /** Keeps a response, with what ends it early, until it has ended. */
  <T> CompletionStage<T> add(Login login, Runnable end, CompletionStage<T> ended) {
    open.put(end, login);
    return ended.whenComplete((done, failure) -> open.remove(end));
  }

  private void endRevoked() {
    Map<Login, CompletionStage<Boolean>> checks = new HashMap<>();
    open.forEach(
        (end, login) -> {
          var unused =
              checks
                  .computeIfAbsent(login, OpenResponses::check)
                  .thenAccept(
                      valid -> {
                        if (!valid) {
                          end.run();
                        }
                      });
        });
  }

  /** An outage of the store, or of the platform's authentication, ends no stream. */
  private static CompletionStage<Boolean> check(Login login) {
    return login
        .whetherStillValid()
        .exceptionally(
            failure -> {
              LOG.debug("A log-in could not be checked", failure);
              return true;
            });
  }

  @Override
  public void close() {
    checker.shutdown();
  }
}
