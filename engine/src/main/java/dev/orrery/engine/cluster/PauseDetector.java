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
  private static final Duration TIME_TO_BE_TOLD = Duration.ofSeconds(15);

  private long lastBeat = System.nanoTime();
  private long waitUntil = lastBeat;

  /** Notes that the JVM runs, and gives how long operations must still wait. */
  synchronized Duration beat() {
    long now = System.nanoTime();
    if (now - lastBeat > LONGEST_PAUSE.toNanos()) {
      waitUntil = now + TIME_TO_BE_TOLD.toNanos();
    }
    lastBeat = now;
    return Duration.ofNanos(Math.max(0, waitUntil - now));
  }

  void awaitMembershipCheck() throws InterruptedException {
    for (Duration wait = beat(); !wait.isZero(); wait = beat()) {
      TimeUnit.NANOSECONDS.sleep(wait.toNanos());
    }
  }
}
