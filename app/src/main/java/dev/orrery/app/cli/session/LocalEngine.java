package dev.orrery.app.cli.session;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;
import com.typesafe.config.ConfigParseOptions;
import com.typesafe.config.ConfigSyntax;
import dev.orrery.api.Orrery;
import dev.orrery.persistence.api.Storages;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Puts an engine together in this process, on the data folder. */
final class LocalEngine implements AutoCloseable {
  private static final List<String> UNSUPPORTED_VARIABLES =
      List.of("ORRERY_SERVER", "ORRERY_JDBC_URL");

  private final GlobalOptions options;
  private final Surroundings surroundings;
  private final Map<String, Object> overrides = new LinkedHashMap<>();
  private @Nullable Orrery engine;

  LocalEngine(GlobalOptions options, Surroundings surroundings) {
    this.options = options;
    this.surroundings = surroundings;
    if (options.offline) {
      goOffline();
    }
  }

  /** Parsing these is a good part of an actor system's start, and the library caches the result. */
  static void readLibrarySettingsAhead() {
    Thread reader = new Thread(ConfigFactory::defaultReference, "settings");
    reader.setDaemon(true);
    reader.start();
  }

  void set(String setting, Object value) {
    overrides.put(setting, value);
  }

  void goOffline() {
    set("orrery.imports.offline", true);
  }

  boolean hasData() {
    Path folder = folder();
    // What is there but cannot be looked into is for the storage to explain.
    return Files.exists(folder) && !Files.notExists(folder.resolve("journal.mv.db"));
  }

  Optional<Orrery> opened() {
    return Optional.ofNullable(engine);
  }

  Orrery open(boolean create) {
    if (engine == null) {
      if (!create && !hasData()) {
        throw CommandFailure.because(
            "nothing is stored in '" + folder() + "'; --data names another data folder");
      }
      Config settings = settings();
      surroundings.interruption().hold();
      Orrery.Builder builder = Orrery.builder().config(settings);
      surroundings.variable("ORRERY_KEY_FILE").map(Path::of).ifPresent(builder::keyFile);
      engine = builder.storage(Storages.inFolder(folder())).build();
    }
    return engine;
  }

  private Path folder() {
    for (String name : UNSUPPORTED_VARIABLES) {
      if (surroundings.variable(name).isPresent()) {
        throw CommandFailure.usage(name + " is set, and this version does not support it");
      }
    }
    Path folder =
        options
            .data
            .or(() -> surroundings.variable("ORRERY_DATA").map(Path::of))
            .orElse(Path.of(".orrery"));
    if (folder.toString().isEmpty()) {
      throw CommandFailure.usage("--data needs the name of a folder");
    }
    return folder;
  }

  Config settings() {
    Optional<Path> own =
        options.config.or(() -> surroundings.variable("ORRERY_CONFIG").map(Path::of));
    return ConfigFactory.parseMap(overrides, "the command line")
        .withFallback(own.map(LocalEngine::readChecked).orElseGet(ConfigFactory::empty))
        .withFallback(
            surroundings.settings().map(LocalEngine::read).orElseGet(ConfigFactory::empty))
        .resolve();
  }

  /** A mistyped setting would otherwise do nothing, in silence. */
  private static Config readChecked(Path file) {
    Config settings = read(file).resolve();
    Config known = ConfigFactory.parseResources("orrery-defaults.conf");
    for (String name : settings.entrySet().stream().map(Map.Entry::getKey).sorted().toList()) {
      boolean isPekkos = name.startsWith("orrery.actor-system.");
      if (!isPekkos && !(name.startsWith("orrery.") && known.hasPathOrNull(name))) {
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

  @Override
  public void close() {
    if (engine != null) {
      engine.close();
    }
  }
}
