package dev.orrery.app.plugins.script;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.app.fixture.CliFixture;
import dev.orrery.app.fixture.OrreryProcess;
import dev.orrery.app.fixture.RequiredTools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A tool that writes its state only as it ends, as OpenTofu does, and an engine that goes. */
class WorkFolderCrashTest {
  private static final String TOOL =
      """
      cd "$1" || exit
      [ ! -e state ] || exec cp state '%1$s/found'
      trap 'seq 30000 && ! ctx nothing && sleep 2 && echo made >state; exit' TERM
      touch '%1$s/create.held'
      sleep 600 & wait
      """;

  @TempDir Path folder;
  private CliFixture cli;

  @BeforeEach
  void setUp() throws Exception {
    RequiredTools.assumeInstalled("python3");
    cli = new CliFixture(folder);
    cli.configure("");
  }

  private Path blueprint(String implementation) throws IOException {
    Path tool = cli.write("tool.sh", TOOL.formatted(folder));
    cli.write("site/apply.sh", "exec sh '%s' \"$(ctx plugin workdir)\"".formatted(tool));
    cli.write(
        "site/plugins/own/tasks.py",
        """
        import subprocess
        def apply(ctx):
            subprocess.run(['sh', '%s', ctx.plugin.workdir], capture_output=True, check=True)
        """
            .formatted(tool));
    return cli.write(
        "site/blueprint.yaml",
        """
        tosca_definitions_version: cloudify_dsl_1_5
        imports: [cloudify/types/types.yaml]
        plugins: {own: {executor: central_deployment_agent, source: own}}
        node_templates:
          module:
            type: cloudify.nodes.Root
            interfaces: {cloudify.interfaces.lifecycle: {create: %s}}
        """
            .formatted(implementation));
  }

  @ParameterizedTest
  @CsvSource({"KILL,apply.sh", "KILL,own.tasks.apply", "TERM,own.tasks.apply"})
  void theNextAttemptFindsTheState(String signal, String implementation) throws Exception {
    try (OrreryProcess engine = cli.heldAt("create", "install", blueprint(implementation))) {
      engine.signal(signal);
      assertThat(engine.outcome().out()).doesNotContain("install succeeded");
    }
    // An attempt that finds no state then ends at once.
    CliFixture.edit(folder.resolve("tool.sh"), "sleep 600 & wait", "");

    cli.run("resume").succeeded();

    assertThat(folder.resolve("found")).hasContent("made");
    try (var beside = Files.list(cli.data.resolve("workdirs"))) {
      assertThat(beside).noneMatch(path -> path.toString().contains(".users-"));
    }
  }
}
