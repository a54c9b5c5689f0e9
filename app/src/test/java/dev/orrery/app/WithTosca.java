package dev.orrery.app;

import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Tests that each write a TOSCA template, whose scripts leave lines in the desk's trace. */
abstract class WithTosca {
  @TempDir Path folder;
  Desk desk;

  @BeforeEach
  void sitDown() throws IOException, InterruptedException {
    Tools.assumeInstalled("bash");
    desk = new Desk(folder);
    desk.configure("");
    desk.write("site/note.sh", "echo \"$what\" >>'%s/trace'\n[ -z \"$fail\" ]\n".formatted(folder));
  }

  /**
   * In the text, {@code ~word} is an operation that notes the word, and {@code DESK} the folder.
   */
  Path template(String sections) throws IOException {
    return desk.write(
        "site/service.yaml",
        "tosca_definitions_version: tosca_simple_yaml_1_3\n"
            + sections
                .replaceAll("~([\\w.]+)", "{implementation: note.sh, inputs: {what: $1}}")
                .replace("DESK", folder.toString()));
  }

  Outcome install(Path template) {
    return desk.run("install", template, "--task-retries", 0);
  }

  Outcome execute(String workflow, Object... more) {
    return desk.run(
        Stream.concat(
                Stream.of("executions", "start", workflow, "-d", "site", "--task-retries", 0),
                Stream.of(more))
            .toArray());
  }
}
