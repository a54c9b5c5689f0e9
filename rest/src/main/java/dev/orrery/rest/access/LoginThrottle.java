package dev.orrery.rest.access;

import dev.orrery.dsl.api.support.LruMap;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;

/** Makes those who keep failing wait, twice as long after each further failure. */
final class LoginThrottle {
  private static final int MOST_REMEMBERED = 10_000;
  private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);
  private static final Duration FORGOTTEN_AFTER = Duration.ofMinutes(15);

  private record Failures(int count, Instant last) {}

  private final int free;
  private final InstantSource clock;
  private final Map<String, Failures> failures = new LruMap<>(MOST_REMEMBERED);

  /** The first {@code free} failures in a row cost no time. */
  LoginThrottle(int free, InstantSource clock) {
    this.free = free;
    this.clock = clock;
  }

  synchronized Optional<Duration> waitFor(String key) {
    return Optional.ofNullable(failures.get(key))
        .filter(known -> known.count() >= free)
        .map(
            known ->
                Duration.between(clock.instant(), known.last().plus(penalty(known.count() - free))))
        .filter(left -> left.compareTo(Duration.ZERO) > 0);
  }

  private static Duration penalty(int beyond) {
    return Duration.ofSeconds(Math.min(LONGEST_WAIT.toSeconds(), 1L << Math.min(beyond, 30)));
  }

  synchronized void failed(String key) {
    Instant now = clock.instant();
    failures.merge(
        key,
        new Failures(1, now),
        (was, first) ->
            was.last().plus(FORGOTTEN_AFTER).isBefore(now)
                ? first
                : new Failures(was.count() + 1, now));
  }

  synchronized void succeeded(String key) {
    failures.remove(key);
  }
}
