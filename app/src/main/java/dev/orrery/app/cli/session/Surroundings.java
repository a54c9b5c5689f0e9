package dev.orrery.app.cli.session;

import dev.orrery.api.CommandEnvironment;
import dev.orrery.app.console.Console;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * All that a command takes from its process.
 *
 * @param command how the user calls this program, for the commands that it suggests
 * @param settings the installation's settings file
 */
public record Surroundings(
    String command,
    List<String> arguments,
    Map<String, String> environment,
    Optional<Path> settings,
    InputStream in,
    Console console,
    Interruption interruption) {

  /** An environment variable, unless it is missing or empty. */
  Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
  }

  CommandEnvironment forScripts() {
    return new CommandEnvironment(environment, Path.of("").toAbsolutePath().toString());
  }
}
