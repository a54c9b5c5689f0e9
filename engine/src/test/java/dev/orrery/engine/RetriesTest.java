package dev.orrery.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.engine.virtual.Loop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RetriesTest {
  @Test
  void aChoreThatFailsManyTimesAtOnceIsTriedAgainOnceEachTime() {
    Loop loop = new Loop();
    Retries retries = new Retries(loop::after);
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
