package dev.orrery.engine.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.api.InvalidInput;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.Compilation;
import dev.orrery.dsl.api.Values;
import dev.orrery.dsl.api.bundle.FileContent;
import dev.orrery.dsl.api.bundle.PluginArchive;
import dev.orrery.dsl.api.imports.InstalledPlugin;
import dev.orrery.dsl.api.imports.PluginVersions;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.spi.plugin.PackageIdentity;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** What a Python plugin is called, and what its {@code plugin.yaml} declares. */
public record PackageMetadata(String name, String version, List<String> declares) {
  /**
   * Reads them from {@code plugin.yaml}, and else asks the package.
   *
   * @param ask is given what that file states
   * @throws Refusal if this is no Python plugin, or does not say which
   */
  public static PackageMetadata of(PluginArchive plugin, UnaryOperator<PackageIdentity> ask) {
    Map<String, FileContent> files = plugin.contents();
    if (files.keySet().stream().noneMatch(name -> name.matches(".*\\.(py|whl)"))) {
      throw Refusal.invalid("this is no Python plugin: it has no .py file");
    }
    Map<String, Value> declared = declarations(files);
    List<String> declares = List.copyOf(declared.keySet());
    PackageIdentity known =
        new PackageIdentity(field(declared, "package_name"), field(declared, "package_version"));
    PackageIdentity stated =
        known.name().isPresent() && known.version().isPresent() ? known : ask.apply(known);
    String name =
        known
            .name()
            .or(stated::name)
            .or(() -> declares.stream().findFirst())
            .orElseThrow(() -> unstated("name"));
    String version = known.version().or(stated::version).orElseThrow(() -> unstated("version"));
    if (!(name + "/" + version).matches("\\w[\\w.-]{0,99}/\\w[\\w.+!-]{0,99}")) {
      throw Refusal.invalid(
          "no Python package can have the name '%s' and the version '%s'".formatted(name, version));
    }
    return new PackageMetadata(PluginVersions.canonical(name), version, declares);
  }

  private static Map<String, Value> declarations(Map<String, FileContent> files) {
    String text =
        Optional.ofNullable(files.get(InstalledPlugin.DEFINITION))
            .map(file -> new String(file.get(), UTF_8))
            .orElse("");
    Compilation<Value> definition = Values.parse(text, InstalledPlugin.DEFINITION);
    Value root = InvalidInput.requireValid(definition);
    return ValuePath.of("plugins").find(root).orElse(Value.none()) instanceof Value.Dict plugins
        ? plugins.entries()
        : Map.of();
  }

  private static Optional<String> field(Map<String, Value> declared, String name) {
    return declared.values().stream()
        .flatMap(fields -> ValuePath.of(name).find(fields).filter(Value::truthy).stream())
        .map(Value::display)
        .findFirst();
  }

  private static Refusal unstated(String key) {
    return Refusal.invalid(
        "the plugin does not state its %s: give it a plugin.yaml with package_%s"
            .formatted(key, key));
  }
}
