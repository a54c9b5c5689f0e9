package dev.orrery.app.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Replays the inputs that fuzzing starts from, and those with which it has found a fault. */
class FuzzFindingsTest {
  @ParameterizedTest
  @ValueSource(strings = {"ctx", "exports", "backups", "recurrences", "versions"})
  void eachInputIsReadOrRefused(String name, @TempDir Path folder) throws IOException {
    File[] inputs = new File("src/test/resources/fuzz", name).listFiles();
    assertThat(inputs).isNotEmpty();
    try (FuzzTarget target = FuzzTarget.named(name, folder)) {
      for (File input : inputs) {
        assertThatCode(() -> target.run(Files.readAllBytes(input.toPath())))
            .as(input.toString())
            .doesNotThrowAnyException();
      }
    }
  }
}
