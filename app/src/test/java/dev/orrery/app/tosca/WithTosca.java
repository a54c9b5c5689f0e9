package dev.orrery.app.tosca;

import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.CommandResult;
import dev.orrery.app.fixture.RequiredTools;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Tests that each write a TOSCA template, whose scripts leave lines in the fixture's trace. */
abstract class WithTosca {
  @TempDir Path folder;
  CliFixture cli;

  @BeforeEach
  void sitDown() throws IOException, InterruptedException {
    RequiredTools.assumeInstalled("bash");
    cli = new CliFixture(folder);
    cli.configure("");
    cli.write("site/note.sh", "echo \"$what\" >>'%s/trace'\n[ -z \"$fail\" ]\n".formatted(folder));
  }

  /**
   * In the text, {@code ~word} is an operation that notes the word, and {@code FOLDER} the folder.
   */
  Path template(String sections) throws IOException {
    return cli.write(
        "site/service.yaml",
        "tosca_definitions_version: tosca_simple_yaml_1_3\n"
            + sections
                .replaceAll("~([\\w.]+)", "{implementation: note.sh, inputs: {what: $1}}")
                .replace("FOLDER", folder.toString()));
  }

  CommandResult install(Path template) {
    return cli.run("install", template, "--task-retries", 0);
  }

  CommandResult execute(String workflow, Object... more) {
    return cli.run(
        Stream.concat(
                Stream.of("executions", "start", workflow, "-d", "site", "--task-retries", 0),
                Stream.of(more))
            .toArray());
  }
}
