package dev.orrery.plugins.input;

import dev.orrery.api.CommandEnvironment;
import dev.orrery.dsl.api.net.NetworkSettings;
import dev.orrery.spi.plugin.BlueprintResources;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** The variables and the working folder that an operation has: its command's, or the engine's. */
public record InheritedEnvironment(Map<String, String> variables, Path folder) {
  public static InheritedEnvironment by(BlueprintResources call) {
    Optional<CommandEnvironment> lent = call.commandEnvironment();
    return new InheritedEnvironment(
        lent.map(CommandEnvironment::variables).orElseGet(System::getenv),
        Path.of(lent.map(CommandEnvironment::folder).orElse("")));
  }

  /** The proxies and the authorities for an operation's requests. */
  public static NetworkSettings networkOf(BlueprintResources call) {
    InheritedEnvironment inherited = by(call);
    return new NetworkSettings(inherited.variables, inherited.folder, call.caFile());
  }

  /** A variable, unless it is missing or empty. */
  public Optional<String> variable(String name) {
    return Optional.ofNullable(variables.get(name)).filter(value -> !value.isEmpty());
  }

  /** A path as someone wrote it, where a relative one counts from the folder. */
  public Path path(String written) {
    return folder.resolve(LocalPaths.of(written));
  }
}
