package dev.orrery.engine.plugin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.orrery.api.InvalidInput;
import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.Compilation;
import dev.orrery.dsl.api.Values;
import dev.orrery.dsl.api.imports.InstalledPlugin;
import dev.orrery.dsl.api.imports.PluginVersions;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** What a Python plugin's files say about it. Nothing of it is run to find that out. */
record PackageFacts(String name, String version, List<String> declares) {
  /** The files that may state a name and a version, the surest first. */
  private static final List<String> STATING =
      List.of(
          "package\\.json",
          "[^/]+\\.dist-info/METADATA",
          "PKG-INFO",
          "pyproject\\.toml",
          "setup\\.cfg",
          "setup\\.py");

  /**
   * Reads them from {@code plugin.yaml}, and else from the package's own description.
   *
   * @throws Refusal if this is no Python plugin, or does not say which
   */
  static PackageFacts of(Map<String, byte[]> files) {
    if (files.keySet().stream().noneMatch(name -> name.matches(".*\\.(py|whl)"))) {
      throw new Refusal(Refusal.Reason.INVALID, "this is no Python plugin: it has no .py file");
    }
    Map<String, Value> declared = declarations(files);
    List<String> declares = List.copyOf(declared.keySet());
    String name =
        field(declared, "package_name")
            .or(() -> stated(files, "name"))
            .or(() -> declares.stream().findFirst())
            .orElseThrow(() -> unstated("name"));
    String version =
        field(declared, "package_version")
            .or(() -> stated(files, "version"))
            .orElseThrow(() -> unstated("version"));
    if (!(name + "/" + version).matches("\\w[\\w.-]{0,99}/\\w[\\w.+!-]{0,99}")) {
      throw new Refusal(
          Refusal.Reason.INVALID,
          "no Python package can have the name '%s' and the version '%s'".formatted(name, version));
    }
    return new PackageFacts(PluginVersions.canonical(name), version, declares);
  }

  private static Map<String, Value> declarations(Map<String, byte[]> files) {
    String text = new String(files.getOrDefault(InstalledPlugin.DEFINITION, new byte[0]), UTF_8);
    Compilation<Value> definition = Values.parse(text, InstalledPlugin.DEFINITION);
    Value root = definition.result().orElseThrow(() -> new InvalidInput(definition.diagnostics()));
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

  /** A line of a header or of an INI file, or a literal in JSON, TOML or Python. */
  private static Optional<String> stated(Map<String, byte[]> files, String key) {
    Pattern plain = Pattern.compile("(?im)^" + key + " *[:=] *([\\w.+!-]+)\\s*$");
    Pattern quoted =
        Pattern.compile("(?:\\b|package_)" + key + "\"? *[:=] *['\"]([\\w.+!-]+)['\"]");
    return STATING.stream()
        .flatMap(glob -> files.entrySet().stream().filter(file -> file.getKey().matches(glob)))
        .flatMap(
            file ->
                (file.getKey().matches(".*\\.(json|toml|py)") ? quoted : plain)
                    .matcher(new String(file.getValue(), UTF_8))
                    .results())
        .map(found -> found.group(1))
        .findFirst();
  }

  private static Refusal unstated(String key) {
    return new Refusal(
        Refusal.Reason.INVALID,
        "the plugin does not state its %s: give it a plugin.yaml with package_%s"
            .formatted(key, key));
  }
}
