package dev.orrery.persistence.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.StringReader;
import org.junit.jupiter.api.Test;

/** Through a restore, this would take a tenth of the heap. */
class BoundedLinesTest {
  @Test
  void theLimitHoldsForEachLineAndNotForAll() throws IOException {
    String line = "a".repeat(30_000);
    String text = (line + "\n").repeat(3) + line.repeat(3);

    try (BoundedLines lines = new BoundedLines(new StringReader(text), 50_000)) {
      for (int i = 0; i < 3; i++) {
        assertThat(lines.readLine()).isEqualTo(line);
      }
      assertThatThrownBy(lines::readLine).isInstanceOf(BoundedLines.TooLong.class);
    }
  }
}
