package dev.orrery.dsl.cloudify;

import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.imports.PluginFiles;
import dev.orrery.dsl.yaml.Yaml;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Adds to the types of installed official plugins what they need to work well on Orrery. */
final class InstalledTypes {
  private InstalledTypes() {}

  static Yaml completed(Yaml root, String file) {
    return switch (PluginFiles.ownerOf(file).map(PluginFiles.Owner::name).orElse("")) {
      case "cloudify-utilities-plugin" ->
          changed(
              root, "cloudify.nodes.DeploymentProxy", "properties", InstalledTypes::withOnChange);
      case "cloudify-helm-plugin" ->
          changed(
              root,
              "cloudify.nodes.helm.Release",
              "interfaces",
              all -> all.mapValueAt("cloudify.interfaces.lifecycle", InstalledTypes::withUpgrade));
      default -> root;
    };
  }

  private static Yaml changed(Yaml root, String type, String key, UnaryOperator<Yaml> change) {
    return root.mapValueAt(
        "node_types", types -> types.mapValueAt(type, found -> found.mapValueAt(key, change)));
  }

  /**
   * With no {@code update}, a changed release would be deleted, and the plugin cannot install one
   * during an update: there its {@code start} upgrades, in the versions that check for drift.
   */
  private static Yaml withUpgrade(Yaml lifecycle) {
    Set<String> mapped = lifecycle.names();
    return mapped.containsAll(Set.of("start", "check_drift")) && !mapped.contains("update")
        ? lifecycle.with("update", lifecycle.get("start"))
        : lifecycle;
  }

  /** The proxy stays Orrery's to run, so it keeps {@code on_change}. */
  private static Yaml withOnChange(Yaml properties) {
    Span span = properties.span();
    Yaml.Entry blank = Yaml.Entry.of("default", span, new Yaml.Scalar(Value.of(""), span));
    return properties.with(Yaml.Entry.of("on_change", span, Yaml.Mapping.of(List.of(blank), span)));
  }
}
