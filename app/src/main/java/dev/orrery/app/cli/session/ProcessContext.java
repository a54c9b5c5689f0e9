package dev.orrery.app.cli.session;

import com.typesafe.config.Config;
import dev.orrery.api.CommandEnvironment;
import dev.orrery.app.terminal.Terminal;
import dev.orrery.spi.plugin.OwnCredentials;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * All that a command takes from its process.
 *
 * @param command how the user calls this program, for the commands that it suggests
 * @param settings the installation's settings file
 */
public record ProcessContext(
    String command,
    List<String> arguments,
    Map<String, String> environment,
    Optional<Path> settings,
    InputStream in,
    Terminal terminal,
    InterruptHandler interruption) {

  /** An environment variable, unless it is missing or empty. */
  Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
  }

  CommandEnvironment forScripts(Config config) {
    Map<String, String> variables = new HashMap<>(environment);
    // The engine's process does not know which variables this command's settings have read.
    new OwnCredentials(config).removeFrom(variables);
    return new CommandEnvironment(variables, Path.of("").toAbsolutePath().toString());
  }
}
