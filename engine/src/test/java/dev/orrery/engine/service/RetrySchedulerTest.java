package dev.orrery.engine.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.engine.simulation.EventLoop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RetrySchedulerTest {
  @Test
  void aChoreThatFailsManyTimesAtOnceIsTriedAgainOnceEachTime() {
    EventLoop loop = new EventLoop();
    RetryScheduler retries = new RetryScheduler(loop::after);
    List<String> tried = new ArrayList<>();

    for (int round = 0; round < 2; round++) {
      for (String name : List.of("a", "a", "b", "a")) {
        retries.after(Duration.ofSeconds(5), name, () -> tried.add(name));
      }
      loop.runUntil(() -> false);
    }

    assertThat(tried).containsExactlyInAnyOrder("a", "b", "a", "b");
  }
}
