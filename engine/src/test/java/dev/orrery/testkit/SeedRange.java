package dev.orrery.testkit;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;

/** Tries seeds in turn until they or the time are used up, and goes on past one that fails. */
final class SeedRange {
  private static final int SECONDS_BETWEEN_REPORTS = 30;
  private static final int MOST_FAILURES = 100;

  private final int first;
  private final int count;
  private final Duration limit;
  private final List<Integer> failed = new CopyOnWriteArrayList<>();
  private final long began = System.nanoTime();
  private volatile int tried;

  SeedRange(int first, int count, Duration limit) {
    this.first = first;
    this.count = count;
    this.limit = limit;
  }

  /** Gives the seeds that failed, having printed why. */
  List<Integer> tryEach(IntConsumer trial) {
    // On a thread of its own, so that a seed that never ends is named too.
    ScheduledExecutorService reporter = Executors.newSingleThreadScheduledExecutor();
    var unused =
        reporter.scheduleAtFixedRate(
            () -> System.out.println(this + "; now at seed " + (first + tried)),
            SECONDS_BETWEEN_REPORTS,
            SECONDS_BETWEEN_REPORTS,
            TimeUnit.SECONDS);
    try {
      while (tried < count && elapsed().compareTo(limit) < 0 && failed.size() < MOST_FAILURES) {
        int seed = first + tried;
        try {
          trial.accept(seed);
        } catch (RuntimeException | AssertionError | StackOverflowError e) {
          failed.add(seed);
          System.out.println("seed " + seed + " failed:");
          e.printStackTrace(System.out);
        }
        tried = seed - first + 1;
      }
    } finally {
      reporter.shutdownNow();
    }
    return List.copyOf(failed);
  }

  int tried() {
    return tried;
  }

  private Duration elapsed() {
    return Duration.ofNanos(System.nanoTime() - began);
  }

  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "%,d seeds from %d in %,d s, of which these failed: %s",
        tried,
        first,
        elapsed().toSeconds(),
        failed);
  }
}
