package dev.orrery.app;

import dev.orrery.rest.support.Futures;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import org.apache.commons.lang3.ThreadUtils;

/**
 * Ends a process that does nothing but collect garbage. The JVM could go on so for hours without an
 * {@link OutOfMemoryError}, and neither a person nor a service manager would learn of it.
 */
final class HeapWatch {
  /** As with the JVM's own ExitOnOutOfMemoryError. */
  private static final int STATUS = 3;

  private static final Duration PERIOD = Duration.ofSeconds(5);

  /** One long pause, as when the machine sleeps, proves nothing. */
  private static final int FEWEST_PAUSES = 5;

  /** All pauses for collection up to some time. */
  private record Pauses(long count, long millis, long nanoTime) {
    static Pauses untilNow() {
      List<GarbageCollectorMXBean> pausing =
          ManagementFactory.getGarbageCollectorMXBeans().stream()
              .filter(each -> !each.getName().endsWith("Cycles"))
              .toList();
      return new Pauses(
          pausing.stream().mapToLong(GarbageCollectorMXBean::getCollectionCount).sum(),
          pausing.stream().mapToLong(GarbageCollectorMXBean::getCollectionTime).sum(),
          System.nanoTime());
    }

    double shareOfTimeSince(Pauses earlier) {
      return (millis - earlier.millis) * 1e6 / (nanoTime - earlier.nanoTime);
    }
  }

  private HeapWatch() {}

  static void start() {
    Futures.daemons("heap-watch").newThread(HeapWatch::watch).start();
  }

  private static void watch() {
    // A short command ends before it has paid for the management classes.
    ThreadUtils.sleepQuietly(PERIOD);
    Runtime jvm = Runtime.getRuntime();
    String advice =
        "error: out of memory, with a heap of %d MiB; allow more with, say, JAVA_OPTS=-Xmx%dm"
            .formatted(jvm.maxMemory() >> 20, jvm.maxMemory() >> 19);
    for (Pauses earlier = Pauses.untilNow(); ; ) {
      ThreadUtils.sleepQuietly(PERIOD);
      Pauses now = Pauses.untilNow();
      if (now.count() - earlier.count() >= FEWEST_PAUSES) {
        if (now.shareOfTimeSince(earlier) > 0.95
            && jvm.totalMemory() - jvm.freeMemory() > jvm.maxMemory() * 0.8) {
          System.err.println(advice);
          // Shutting down would need memory too. The next start recovers, as after any crash.
          jvm.halt(STATUS);
        }
        earlier = now;
      }
    }
  }
}
