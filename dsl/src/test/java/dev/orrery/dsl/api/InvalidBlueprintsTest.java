package dev.orrery.dsl.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.dsl.api.plan.Plan;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Each blueprint in the folder has a file beside it with exactly what the compiler says. */
class InvalidBlueprintsTest {
  private static final Path FOLDER = TestBlueprints.RESOURCES.resolve("invalid");

  static List<String> blueprints() throws IOException {
    try (Stream<Path> files = Files.list(FOLDER)) {
      return files
          .map(file -> file.getFileName().toString())
          .filter(name -> name.endsWith(".yaml"))
          .sorted()
          .toList();
    }
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("blueprints")
  void reportsExactlyTheExpectedErrors(String name) throws IOException {
    Compilation<Plan> compiled = new BlueprintCompiler().compile(FOLDER.resolve(name));
    String printed =
        compiled.diagnostics().render()
            + compiled
                .result()
                .map(plan -> TestBlueprints.instantiate(plan, "{}").diagnostics().render())
                .orElse("");

    assertThat(printed.replace(FOLDER + "/", ""))
        .isEqualTo(Files.readString(FOLDER.resolve(name.replace(".yaml", ".errors"))));
  }

  @Test
  void aDiagnosticHasItsPartsForTools() {
    Diagnostic first =
        new BlueprintCompiler()
            .compile(FOLDER.resolve("unknown-node.yaml"))
            .diagnostics()
            .errors()
            .get(0);

    assertThat(first.name()).isEqualTo("unknown-node");
    assertThat(first.code()).contains(25);
    assertThat(first.file()).endsWith("unknown-node.yaml");
    assertThat(List.of(first.line(), first.column())).containsExactly(10, 17);
  }

  @Test
  void aFileThatCannotBeReadIsNamed(@TempDir Path folder) throws IOException {
    Path latin1 =
        Files.write(
            folder.resolve("latin1.yaml"),
            "description: café".getBytes(StandardCharsets.ISO_8859_1));
    Path absent = folder.resolve("absent.yaml");

    assertThat(TestBlueprints.messages(new BlueprintCompiler().compile(latin1)))
        .containsExactly("cannot read " + latin1 + ": it is not UTF-8 text");
    assertThat(TestBlueprints.messages(new BlueprintCompiler().compile(absent)))
        .containsExactly("cannot read " + absent + ": there is no such file");
    assertThat(TestBlueprints.messages(new BlueprintCompiler().compile(folder)))
        .containsExactly("cannot read " + folder + ": it is a folder");
  }
}
