package dev.orrery.engine.extension;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import dev.orrery.api.Refusal;
import dev.orrery.engine.runtime.EngineSettings;
import dev.orrery.engine.runtime.SettingFiles;
import dev.orrery.engine.workflow.registry.WorkflowRegistry;
import dev.orrery.spi.plugin.Plugin;
import dev.orrery.spi.plugin.PluginProvider;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Loads all the jars of a folder, or none of them. */
public final class ExtensionLoader {
  private static final String FOLDER = "orrery.extensions.folder";

  private ExtensionLoader() {}

  /** Those in the folder that the settings name. */
  public static List<ExtensionJar> load(Config settings) {
    Path folder;
    try {
      // An empty path would mean the current folder, which nobody has asked for.
      if (settings.getString(FOLDER).isBlank()) {
        throw new ConfigException.BadValue(
            settings.getValue(FOLDER).origin(), FOLDER, "it is empty; null means no folder");
      }
      folder = SettingFiles.at(FOLDER, settings).toAbsolutePath().normalize();
    } catch (ConfigException e) {
      throw new Refusal(Refusal.Reason.INVALID, "a setting is wrong: " + e.getMessage(), e);
    }
    if (!Files.isDirectory(folder)) {
      throw Refusal.invalid("%s: %s is not a folder".formatted(FOLDER, folder));
    }
    return load(folder, settings);
  }

  public static List<ExtensionJar> load(Path jarOrFolder, Config given) {
    Config settings = EngineSettings.withDefaults(given);
    Path place = jarOrFolder.toAbsolutePath().normalize();
    boolean isFolder =
        Files.isDirectory(place) && !Files.isDirectory(place.resolve(ExtensionJar.SERVICES));
    Path lib = isFolder ? place.resolve("lib") : place.resolveSibling("lib");
    List<Path> libraries = Files.isDirectory(lib) ? jarsIn(lib) : List.of();
    libraries.forEach(ExtensionJar::requireReadable);
    List<ExtensionJar> jars = new ArrayList<>();
    try {
      for (Path file : isFolder ? jarsIn(place) : List.of(place)) {
        ExtensionJar jar = new ExtensionJar(file, libraries);
        jars.add(jar);
        jar.load(settings);
      }
      requireOwnNames(
          jars, "workflow", ExtensionJar::workflowNames, WorkflowRegistry.builtInNames());
      if (jars.stream().anyMatch(jar -> !jar.plugins().isEmpty())) {
        requireOwnNames(jars, "plugin", ExtensionJar::pluginNames, builtInPlugins(settings));
      }
      return List.copyOf(jars);
    } catch (RuntimeException e) {
      jars.forEach(ExtensionJar::close);
      throw e;
    }
  }

  /** Hidden files are left out, such as the {@code ._name.jar} that macOS puts in archives. */
  private static List<Path> jarsIn(Path folder) {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file -> file.toString().toLowerCase(Locale.ROOT).endsWith(".jar"))
          .filter(file -> !file.getFileName().toString().startsWith("."))
          .sorted()
          .toList();
    } catch (IOException e) {
      throw new Refusal(
          Refusal.Reason.INVALID, "cannot list the extensions in '%s': %s".formatted(folder, e), e);
    }
  }

  private static void requireOwnNames(
      List<ExtensionJar> jars,
      String kind,
      Function<ExtensionJar, List<String>> namesIn,
      Set<String> builtIn) {
    Map<String, ExtensionJar> owners = new HashMap<>();
    for (ExtensionJar jar : jars) {
      for (String name : namesIn.apply(jar)) {
        if (builtIn.contains(name)) {
          throw jar.refusal(
              "has a %s named '%s', and Orrery has one built in. Give it another name"
                  .formatted(kind, name));
        }
        ExtensionJar earlier = owners.put(name, jar);
        if (earlier != null) {
          throw jar.refusal(
              earlier.equals(jar)
                  ? "has two %ss named '%s'".formatted(kind, name)
                  : "has a %s named '%s', and so has '%s'. Remove one, or rename it"
                      .formatted(kind, name, earlier.file()));
        }
      }
    }
  }

  private static Set<String> builtInPlugins(Config settings) {
    Set<String> names = new HashSet<>();
    Stream.concat(
            builtIn(Plugin.class),
            builtIn(PluginProvider.class).flatMap(each -> each.plugins(settings).stream()))
        .forEach(
            plugin -> {
              names.add(plugin.name());
              plugin.close();
            });
    return names;
  }

  /** An embedding application's own providers are not asked twice. */
  private static <T> Stream<T> builtIn(Class<T> service) {
    return ServiceLoader.load(service, service.getClassLoader()).stream()
        .filter(provider -> provider.type().getName().startsWith("dev.orrery.plugins."))
        .map(ServiceLoader.Provider::get);
  }
}
