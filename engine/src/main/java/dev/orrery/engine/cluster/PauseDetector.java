package dev.orrery.engine.cluster;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * Notices that this JVM has stood still for so long that the others may have replaced it. It cannot
 * know yet, so operations wait until it would have been told.
 */
final class PauseDetector {
  static final Duration BEAT = Duration.ofMillis(500);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(6);
  private static final Duration PROBATION = Duration.ofSeconds(15);

  private long lastBeat = System.nanoTime();
  private long doubtfulUntil = lastBeat;

  /** Gives how long the doubt lasts. */
  synchronized Duration beat() {
    long now = System.nanoTime();
    if (now - lastBeat > LONGEST_PAUSE.toNanos()) {
      doubtfulUntil = now + PROBATION.toNanos();
    }
    lastBeat = now;
    return Duration.ofNanos(Math.max(0, doubtfulUntil - now));
  }

  void awaitMembershipCheck() throws InterruptedException {
    for (Duration doubt = beat(); !doubt.isZero(); doubt = beat()) {
      TimeUnit.NANOSECONDS.sleep(doubt.toNanos());
    }
  }
}
