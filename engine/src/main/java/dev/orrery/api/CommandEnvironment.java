package dev.orrery.api;

import java.util.Map;
import java.util.Objects;

/**
 * The environment and working folder of a command on the engine's machine, for an execution's
 * scripts to have in place of the engine's own. They also hold for what the execution sets off in
 * other deployments. They are kept in memory only, so whoever carries the execution on after a
 * restart gives their own.
 *
 * @param folder an absolute path
 */
public record CommandEnvironment(Map<String, String> variables, String folder) {
  public CommandEnvironment {
    variables = Map.copyOf(variables);
    Objects.requireNonNull(folder, "folder");
  }

  /** The variables may hold credentials. */
  @Override
  public String toString() {
    return "the environment of a command in " + folder;
  }
}
