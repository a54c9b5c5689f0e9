package dev.orrery.app.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.app.fixture.CliFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ExamplesTest {
  static List<String> examples() throws IOException {
    try (Stream<Path> folders = Files.list(CliFixture.PROJECT.resolve("examples"))) {
      return folders
          .filter(Files::isDirectory)
          // A Maven project holds its own tests.
          .filter(folder -> !Files.exists(folder.resolve("pom.xml")))
          .map(it -> it.getFileName().toString())
          .sorted()
          .toList();
    }
  }

  /** Each example runs in its own way, so each has a test of its own, which names its folder. */
  @ParameterizedTest
  @MethodSource("examples")
  void aTestOfTheCommandLineRunsIt(String example) throws IOException {
    Pattern mention = Pattern.compile("\"examples/" + Pattern.quote(example) + "[/\"]");
    List<Path> tests = new ArrayList<>();
    try (Stream<Path> files = Files.walk(Path.of("src/test/java"))) {
      for (Path file : files.filter(it -> it.toString().endsWith("Test.java")).toList()) {
        if (mention.matcher(Files.readString(file)).find()) {
          tests.add(file);
        }
      }
    }
    assertThat(tests).as("the tests that run examples/%s", example).isNotEmpty();
  }
}
