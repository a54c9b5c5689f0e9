package dev.orrery.engine.service;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;

/** Tasks to try again later. Each waits only once, so that an outage does not pile them up. */
public final class RetryScheduler {
  private final BiConsumer<Duration, Runnable> timer;
  private final Set<String> waiting = ConcurrentHashMap.newKeySet();

  public RetryScheduler(BiConsumer<Duration, Runnable> timer) {
    this.timer = timer;
  }

  void after(Duration delay, String name, Runnable task) {
    if (waiting.add(name)) {
      timer.accept(
          delay,
          () -> {
            waiting.remove(name);
            task.run();
          });
    }
  }
}
