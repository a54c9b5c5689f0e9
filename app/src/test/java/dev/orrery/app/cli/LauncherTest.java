package dev.orrery.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.app.fixture.CliFixture;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The launcher's decisions, in a project whose Maven and Java only note how they were called. */
class LauncherTest {
  private CliFixture cli;
  private Path project;

  @BeforeEach
  void setUp(@TempDir Path folder) throws IOException {
    cli = new CliFixture(folder);
    project = folder.resolve("a project");
    for (String file : List.of("pom.xml", ".mvn/jvm.config", "app/pom.xml", "app/src/main/A")) {
      cli.write("a project/" + file, "first");
    }
    program("a project/bin/orrery", Files.readString(CliFixture.PROJECT.resolve("bin/orrery")));
    program(
        "tools/mvn",
        """
        #!/bin/sh
        echo build >>"$FOLDER/trace"
        echo chatter
        if [ -e "$FOLDER/die" ]; then kill -KILL "$(readlink ../lock)"; exit 1; fi
        mkdir -p app/target/lib && cp app/src/main/A app/target/orrery.jar
        """);
    program(
        "tools/bin/java",
        """
        #!/bin/sh
        printf '%s\\n' "$@"
        """);
    Files.createSymbolicLink(folder.resolve("link"), Path.of("a project/bin/orrery"));
  }

  @Test
  void passesArgumentsWholeAndKeepsTheBuildOffStandardOutput() throws Exception {
    List<String> java = outputOf(launch("install", "two words", "*", ""));

    assertThat(java)
        .endsWith("install", "two words", "*", "")
        .contains("-XX:+ExitOnOutOfMemoryError", "-Xmx64m", "-Dx=*", "-Duser.home=" + cli.folder)
        .doesNotContain("chatter");
    assertThat(jarIn(java)).startsWith(project).hasContent("first");
  }

  @Test
  void buildsOnceForManyAndAgainWhenASourceChanges() throws Exception {
    Process other = launch();
    Path first = jarIn(outputOf(launch()));
    assertThat(jarIn(outputOf(other))).isEqualTo(first);
    assertThat(cli.trace()).hasSize(1);

    Files.writeString(project.resolve("app/src/main/A"), "second");

    assertThat(jarIn(outputOf(launch()))).hasContent("second");
    assertThat(first).doesNotExist();
  }

  @Test
  void keepsABuildThatAProcessStillUses() throws Exception {
    Path first = jarIn(outputOf(launch()));
    Files.writeString(first.resolveSibling("users"), ProcessHandle.current().pid() + "\n");
    Files.writeString(project.resolve("app/src/main/A"), "second");

    assertThat(jarIn(outputOf(launch()))).hasContent("second");
    assertThat(first).hasContent("first");
  }

  @Test
  void recoversFromBeingKilledDuringABuild() throws Exception {
    Path die = cli.write("die", "");
    assertThat(launch().waitFor()).isEqualTo(137);
    Files.delete(die);

    assertThat(jarIn(outputOf(launch()))).hasContent("first");
    assertThat(project.resolve("target/launcher").toFile().list()).hasSize(1);
  }

  private void program(String name, String text) throws IOException {
    assertThat(cli.write(name, text).toFile().setExecutable(true)).isTrue();
  }

  private Process launch(String... arguments) throws IOException {
    ProcessBuilder builder = new ProcessBuilder(cli.folder.resolve("link").toString());
    builder.command().addAll(List.of(arguments));
    Path tools = cli.folder.resolve("tools");
    builder.environment().put("PATH", tools + File.pathSeparator + System.getenv("PATH"));
    builder.environment().put("JAVA_HOME", tools.toString());
    builder.environment().put("HOME", cli.folder.toString());
    builder.environment().put("JAVA_OPTS", "-Xmx64m -Dx=*");
    builder.environment().put("FOLDER", cli.folder.toString());
    return builder.redirectError(ProcessBuilder.Redirect.DISCARD).start();
  }

  private static List<String> outputOf(Process launcher) throws Exception {
    String output = new String(launcher.getInputStream().readAllBytes(), UTF_8);
    assertThat(launcher.waitFor()).isZero();
    return output.lines().toList();
  }

  private static Path jarIn(List<String> java) {
    return Path.of(java.get(java.indexOf("-jar") + 1));
  }
}
