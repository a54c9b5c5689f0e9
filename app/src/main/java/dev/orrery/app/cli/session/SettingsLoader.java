package dev.orrery.app.cli.session;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigSyntax;
import dev.orrery.rest.support.Futures;
import dev.orrery.server.http.ServerSettings;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The settings from the installation's files, from the user's file and from options. */
final class SettingsLoader {
  private final GlobalOptions options;
  private final ProcessContext process;
  private final Map<String, Object> overrides = new LinkedHashMap<>();

  SettingsLoader(GlobalOptions options, ProcessContext process) {
    this.options = options;
    this.process = process;
    if (options.offline) {
      goOffline();
    }
  }

  /** Parsing these is a good part of an actor system's start, and the library caches the result. */
  static void readLibrarySettingsAhead() {
    Futures.daemons("settings").newThread(ConfigFactory::defaultReference).start();
  }

  void set(String setting, Object value) {
    overrides.put(setting, value);
  }

  boolean isSet(String setting) {
    return overrides.containsKey(setting);
  }

  void goOffline() {
    set("orrery.imports.offline", true);
  }

  Config forCommands() {
    return over(process.settings());
  }

  Config forServer(String installed) {
    return over(process.settings().map(file -> file.resolveSibling(installed)))
        .withFallback(ServerSettings.defaults());
  }

  private Config over(Optional<Path> installed) {
    Optional<Path> own = options.config.or(() -> process.variable("ORRERY_CONFIG").map(Path::of));
    return ConfigFactory.parseMap(overrides, "the command line")
        .withFallback(own.map(SettingsLoader::readChecked).orElseGet(ConfigFactory::empty))
        .withFallback(installed.map(SettingsLoader::read).orElseGet(ConfigFactory::empty))
        .resolve();
  }

  /** A mistyped setting would otherwise do nothing, in silence. */
  private static Config readChecked(Path file) {
    Config settings = read(file).resolve();
    Config known =
        ConfigFactory.parseResources("orrery-defaults.conf")
            .withFallback(ConfigFactory.parseResources("orrery-plugins.conf"))
            .withFallback(ServerSettings.defaults());
    for (String name : settings.entrySet().stream().map(Map.Entry::getKey).sorted().toList()) {
      boolean isOpen =
          name.startsWith("orrery.actor-system.")
              || name.startsWith("orrery.provider-context.")
              || name.startsWith("orrery.extensions.settings.");
      if (!isOpen && !(name.startsWith("orrery.") && known.hasPathOrNull(name))) {
        throw CommandFailure.because(file + ": there is no setting '" + name + "'");
      }
    }
    return settings;
  }

  private static Config read(Path file) {
    if (!Files.isRegularFile(file)) {
      throw CommandFailure.because("there is no settings file '" + file + "'");
    }
    return ConfigFactory.parseFile(
        file.toFile(),
        ConfigParseOptions.defaults().setSyntax(ConfigSyntax.CONF).setAllowMissing(false));
  }
}
