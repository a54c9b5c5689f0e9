package dev.orrery.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Objects;

/** The folder of outside data, which tests that are tagged {@code external} are handed. */
final class Outside {
  private Outside() {}

  static Path folder() {
    return Path.of(
        Objects.requireNonNull(System.getProperty("shared"), "-Dshared=FOLDER is missing"));
  }

  /** Writes a conformance case's files to a new folder, and gives its main file. */
  static Path blueprint(String id, Path target) throws IOException, InterruptedException {
    return Path.of(
        run(folder().resolve("conformance/score").toString(), "--extract", id, target.toString())
            .strip());
  }

  /** What a program prints, which must succeed. */
  static String run(String... command) throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }
}
