package dev.orrery.plugins.process;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A program to run. It reaches its launcher as shell text through a pipe, so its environment is on
 * no command line and no disk, and the JVM's locale has no say in how it is encoded.
 *
 * @param environment is added to the engine's; its names are valid in a shell
 * @param firstOnPath a folder to put at the front of {@code PATH}
 * @param interpreter a program without which the job is not to start
 */
public record ProcessJob(
    List<String> command,
    Map<String, String> environment,
    Optional<String> firstOnPath,
    Optional<String> workingFolder,
    Optional<String> interpreter,
    boolean stderrToStdout) {

  /**
   * Bash takes these from its environment, but cannot put them in another's. So {@code env} does,
   * and they alone are on a command line for a moment.
   */
  static final List<String> INHERITED_ONLY = List.of("UID", "EUID", "GROUPS");

  /** Why a job did not start. */
  public enum Obstacle {
    NO_WORKING_FOLDER,
    NO_INTERPRETER
  }

  /** The text as one word of a shell command. */
  public static String quote(String text) {
    return "'" + text.replace("'", "'\\''") + "'";
  }

  /** The words as a shell command. */
  public static String line(List<String> words) {
    return words.stream().map(ProcessJob::quote).collect(joining(" "));
  }

  public static ProcessJob of(List<String> command) {
    return new ProcessJob(
        command, Map.of(), Optional.empty(), Optional.empty(), Optional.empty(), false);
  }

  ProcessJob withArgument(String last) {
    List<String> words = Stream.concat(command.stream(), Stream.of(last)).toList();
    return new ProcessJob(
        words, environment, firstOnPath, workingFolder, interpreter, stderrToStdout);
  }

  public ProcessJob with(Map<String, String> variables) {
    return new ProcessJob(
        command, variables, firstOnPath, workingFolder, interpreter, stderrToStdout);
  }

  public ProcessJob firstOnPath(String folder) {
    return new ProcessJob(
        command, environment, Optional.of(folder), workingFolder, interpreter, stderrToStdout);
  }

  public ProcessJob in(Optional<String> folder) {
    return new ProcessJob(command, environment, firstOnPath, folder, interpreter, stderrToStdout);
  }

  public ProcessJob needing(Optional<String> program) {
    return new ProcessJob(
        command, environment, firstOnPath, workingFolder, program, stderrToStdout);
  }

  public ProcessJob joiningOutput(boolean joined) {
    return new ProcessJob(command, environment, firstOnPath, workingFolder, interpreter, joined);
  }

  /** Defines the function that a workspace's shell runs in a process of its own. */
  public String asShellFunction() {
    StringBuilder text = new StringBuilder("orrery_job() {\n");
    workingFolder
        .map(folder -> folder.startsWith("/") ? folder : "./" + folder)
        .ifPresent(folder -> require(text, "cd " + quote(folder), Obstacle.NO_WORKING_FOLDER));
    List<String> words = new ArrayList<>();
    environment.forEach(
        (name, value) -> {
          if (INHERITED_ONLY.contains(name)) {
            words.add(name + "=" + value);
          } else {
            text.append("export " + name + "=" + quote(value) + "\n");
          }
        });
    if (!words.isEmpty()) {
      words.add(0, "/usr/bin/env");
      // env would take a program with "=" in its path for one more variable.
      words.addAll(List.of("/bin/sh", "-c", "exec \"$@\"", "sh"));
    }
    words.addAll(command);
    firstOnPath.ifPresent(folder -> text.append("export PATH=" + quote(folder) + ":\"$PATH\"\n"));
    interpreter.ifPresent(
        program -> require(text, "command -v " + quote(program), Obstacle.NO_INTERPRETER));
    return text.append("orrery_exec " + line(words))
        .append(stderrToStdout ? " 2>&1\n}\n" : "\n}\n")
        .toString();
  }

  private static void require(StringBuilder text, String command, Obstacle otherwise) {
    text.append(command + " >/dev/null || orrery_refuse " + otherwise + "\n");
  }
}
