package dev.orrery.app.world;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** For a longer run, pass {@code -Dworld.sequences=20000}, and perhaps {@code -Dworld.seed}. */
class WorldModelTest {
  private static final long FIRST_SEED = Long.getLong("world.seed", 0);
  private static final long SEQUENCES = Long.getLong("world.sequences", 100);

  @Test
  void nothingIsDestroyedUnaskedOrForgottenOrMisreported(@TempDir Path folder) {
    List<String> breaches =
        LongStream.range(FIRST_SEED, FIRST_SEED + SEQUENCES)
            .boxed()
            .flatMap(seed -> RandomOperator.firstBreach(seed, folder).stream())
            .toList();

    assertThat(breaches.stream().map(breach -> breach.lines().findFirst().orElseThrow()))
        .as(() -> "the first in full:\n" + breaches.get(0) + "\n")
        .isEmpty();
  }
}
