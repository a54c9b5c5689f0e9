package dev.orrery.engine.store.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.time.Instant;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoredInstantReaderTest {
  @Test
  void everyTimeIsReadAsItWasWritten() {
    SplittableRandom random = new SplittableRandom(1);
    for (int unit : new int[] {1, 1_000, 1_000_000, 1_000_000_000}) {
      for (int i = 0; i < 500; i++) {
        Instant time =
            Instant.ofEpochSecond(
                random.nextLong(-100_000_000_000L, 300_000_000_000L),
                random.nextLong(1_000_000_000 / unit) * unit);
        assertThat(StoredJson.read(StoredJson.text(time), Instant.class)).isEqualTo(time);
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2024-02-29T01:02:03.4Z",
        "2024-02-29T01:02:03.Z",
        "2016-12-31T23:59:60Z",
        "2024-02-29T24:00:00Z",
        "2024-02-29T01:02:03+02:00"
      })
  void otherFormsAreReadAsTheJdkReadsThem(String text) {
    assertThat(StoredJson.read('"' + text + '"', Instant.class)).isEqualTo(Instant.parse(text));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"2023-02-29T01:02:03Z", "2024-02-29T01:02:0xZ", "2024-02-29T01:02:03", "Z"})
  void whatIsNoTimeIsRefused(String text) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> StoredJson.read('"' + text + '"', Instant.class));
  }
}
