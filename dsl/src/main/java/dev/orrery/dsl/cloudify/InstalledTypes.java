package dev.orrery.dsl.cloudify;

import dev.orrery.dsl.api.Span;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.imports.PluginFiles;
import dev.orrery.dsl.yaml.Yaml;
import java.util.List;

/**
 * Adds to an installed plugin's types what Orrery offers on the built-in types that they replace.
 */
final class InstalledTypes {
  private InstalledTypes() {}

  /** The utilities plugin's proxy stays Orrery's to run, so it keeps {@code on_change}. */
  static Yaml completed(Yaml root, String file) {
    if (PluginFiles.ownerOf(file)
        .filter(it -> it.name().equals("cloudify-utilities-plugin"))
        .isEmpty()) {
      return root;
    }
    return root.mapValueAt(
        "node_types",
        types ->
            types.mapValueAt(
                "cloudify.nodes.DeploymentProxy",
                proxy -> proxy.mapValueAt("properties", InstalledTypes::withOnChange)));
  }

  private static Yaml withOnChange(Yaml properties) {
    Span span = properties.span();
    Yaml.Entry blank = Yaml.Entry.of("default", span, new Yaml.Scalar(Value.of(""), span));
    return properties.with(Yaml.Entry.of("on_change", span, Yaml.Mapping.of(List.of(blank), span)));
  }
}
