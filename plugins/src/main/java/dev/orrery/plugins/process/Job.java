package dev.orrery.plugins.process;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A program to run. It reaches its launcher as shell text through a pipe, so its environment is on
 * no command line and no disk, and the JVM's locale has no say in how it is encoded.
 *
 * @param environment is added to the engine's; its names are valid in a shell
 * @param firstOnPath a folder to put at the front of {@code PATH}
 * @param interpreter a program without which the job is not to start
 */
public record Job(
    List<String> command,
    Map<String, String> environment,
    Optional<String> firstOnPath,
    Optional<String> workingFolder,
    Optional<String> interpreter,
    boolean stderrToStdout) {

  /** Why a job did not start. */
  public enum Obstacle {
    NO_WORKING_FOLDER,
    NO_INTERPRETER
  }

  /** The text as one word of a shell command. */
  public static String quote(String text) {
    return "'" + text.replace("'", "'\\''") + "'";
  }

  /** Defines the function that {@code launcher.sh} runs in a process of its own. */
  String asShellFunction() {
    StringBuilder text = new StringBuilder("orrery_job() {\n");
    workingFolder
        .map(folder -> folder.startsWith("/") ? folder : "./" + folder)
        .ifPresent(folder -> require(text, "cd " + quote(folder), Obstacle.NO_WORKING_FOLDER));
    // "command" lets the job go on past a name that the shell keeps for itself.
    environment.forEach(
        (name, value) -> text.append("command export " + name + "=" + quote(value) + "\n"));
    firstOnPath.ifPresent(folder -> text.append("export PATH=" + quote(folder) + ":\"$PATH\"\n"));
    interpreter.ifPresent(
        program -> require(text, "command -v " + quote(program), Obstacle.NO_INTERPRETER));
    return text.append(command.stream().map(Job::quote).collect(joining(" ", "orrery_exec ", "")))
        .append(stderrToStdout ? " 2>&1\n}\n" : "\n}\n")
        .toString();
  }

  private static void require(StringBuilder text, String command, Obstacle otherwise) {
    text.append(command + " >/dev/null || orrery_refuse " + otherwise + "\n");
  }
}
