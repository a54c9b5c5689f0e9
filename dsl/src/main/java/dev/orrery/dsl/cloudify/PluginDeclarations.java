package dev.orrery.dsl.cloudify;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.bundle.Bundle;
import dev.orrery.dsl.api.imports.PluginVersions;
import dev.orrery.dsl.api.imports.Sources;
import dev.orrery.dsl.api.imports.UploadedBlueprint;
import dev.orrery.dsl.api.plan.DeclaredPlugin;
import dev.orrery.dsl.api.plan.Executor;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.imports.PluginFiles;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.schema.PrimitiveTypes;
import dev.orrery.dsl.schema.ValueCompleter;
import dev.orrery.dsl.yaml.Yaml;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Checks plugin declarations, and gives them the property values that their import states. */
final class PluginDeclarations {
  private PluginDeclarations() {}

  /** Each plugin's executor. */
  static Map<String, Executor> check(Yaml blueprint, DiagnosticReport report) {
    Map<String, Executor> executors = new LinkedHashMap<>();
    for (Yaml.Entry plugin : blueprint.get("plugins").entries()) {
      executors.put(
          plugin.name(), executor(plugin.get("executor"), 18, report).orElse(Executor.CENTRAL));
      boolean hasCode =
          plugin.get("source").toValue().truthy()
              || plugin.get("package_name").toValue().truthy()
              || PluginFiles.ownerOf(plugin.span().file()).isPresent();
      if (plugin.get("install").bool().orElse(true) && !hasCode) {
        String message =
            "the plugin '" + plugin.name() + "' has neither a source nor a package_name";
        report.add(
            Diagnostic.error("nothing-to-install", plugin.span(), message)
                .withCode(50)
                .withHint("add one, or 'install: false'"));
      }
    }
    return executors;
  }

  /** Each declaration as written, and with where its code was found. */
  static Map<String, Value.Dict> fields(Yaml blueprint, Bundle files, Sources sources) {
    return blueprint.get("plugins").readEach(plugin -> located(plugin, files, sources));
  }

  private static Value.Dict located(Yaml.Entry plugin, Bundle files, Sources sources) {
    Value.Dict written = plugin.value().toDict();
    Optional<PluginFiles.Owner> owner = PluginFiles.ownerOf(plugin.span().file());
    if (owner.isPresent()) {
      String name =
          PluginVersions.canonical(plugin.get("package_name").text().orElse(owner.get().name()));
      return name.equals(owner.get().name())
          ? written
              .with("package_name", Value.of(name))
              .with("package_version", Value.of(owner.get().version()))
          : written;
    }
    return folderOf(plugin, files, sources)
        .map(folder -> written.with(DeclaredPlugin.FOLDER, Value.of(folder)))
        .orElse(written);
  }

  /** Its source names a folder under "plugins", in the blueprint that declares it. */
  private static Optional<String> folderOf(Yaml.Entry plugin, Bundle files, Sources sources) {
    String own = plugin.name().replaceFirst(".*" + ImportEntry.DELIMITER, "");
    String prefix = plugin.name().substring(0, plugin.name().length() - own.length());
    String source =
        plugin
            .get("source")
            .text()
            .filter(text -> !TaskResolver.isUrl(text))
            .orElse(own)
            .replaceAll("^(\\./)?(plugins/)?|/+$", "");
    if (!source.matches("\\w[\\w. -]*(/\\w[\\w. -]*)*")) {
      return Optional.empty();
    }
    String folder = "plugins/" + source + "/";
    Optional<UploadedBlueprint> imported =
        Optional.ofNullable(sources.namespaces().get(prefix)).map(sources.blueprints()::get);
    return imported.isPresent()
        ? Optional.of(prefix + folder)
            .filter(
                any ->
                    imported.get().resources().keySet().stream()
                        .anyMatch(name -> name.startsWith(folder) && name.endsWith(".py")))
        : Optional.of(folder)
            .filter(any -> PythonSearch.findsAnyIn(files.mainFile().resolveSibling(folder)));
  }

  static Optional<Executor> executor(Yaml written, int code, DiagnosticReport report) {
    List<String> names = List.of(Executor.CENTRAL.written(), Executor.HOST_AGENT.written());
    if (written.text().isPresent() && !names.contains(written.display())) {
      String message = "'" + written.display() + "' is not an executor";
      report.add(
          Diagnostic.error("invalid-executor", written.span(), message)
              .withCode(code)
              .withHint("write " + String.join(" or ", names)));
    }
    return written.text().filter(names::contains).flatMap(Executor::named);
  }

  /** The imported file, with the given values set in its plugins' properties. */
  static Yaml configure(Yaml root, Yaml values, DiagnosticReport report) {
    if (values.entries().isEmpty()) {
      return root;
    }
    if (root.get("plugins").entries().stream()
        .allMatch(plugin -> plugin.get("properties").entries().isEmpty())) {
      String message = "these properties have no effect: no plugin of this import declares any";
      report.add(Diagnostic.warning("idle-setting", values.span(), message));
    }
    return root.mapValueAt(
        "plugins", all -> all.mapEntries(plugin -> configure(plugin, values, report)));
  }

  private static boolean isFromImport(Yaml value, Yaml.Entry property) {
    return !value.isNull() && !value.span().file().equals(property.span().file());
  }

  private static Yaml.Entry configure(Yaml.Entry plugin, Yaml values, DiagnosticReport report) {
    Yaml properties = plugin.get("properties");
    if (properties.entries().isEmpty()) {
      return plugin;
    }
    for (Yaml.Entry given : values.entries()) {
      Yaml.Entry declared = properties.byName().get(given.name());
      if (declared == null) {
        String message =
            "the plugin '" + plugin.name() + "' has no property '" + given.name() + "'";
        report.add(
            Diagnostic.error("undeclared-property", given.span(), message)
                .withCode(221)
                .suggestClosest(given.name(), properties.names()));
        continue;
      }
      Yaml earlier = declared.get("value");
      if (isFromImport(earlier, declared) && !earlier.toValue().equals(given.value().toValue())) {
        String message = "another import has set '" + given.name() + "', and its value counts";
        report.add(Diagnostic.warning("idle-setting", given.span(), message));
        continue;
      }
      String type = declared.get("type").text().orElse("string");
      Expression value = Expression.parse(given.value().toValue());
      boolean scalarFits =
          !type.equals("string")
              || given.value() instanceof Yaml.Scalar
              || value instanceof Expression.Call;
      if (!scalarFits || !PrimitiveTypes.fits(type, value)) {
        String message =
            "the property '" + given.name() + "' " + PrimitiveTypes.mismatch(type, value);
        report.add(
            Diagnostic.error(ValueCompleter.WRONG_TYPE, given.value().span(), message)
                .withCode(221));
      }
      properties =
          properties.with(
              declared.withValue(
                  declared.value().with(Yaml.Entry.of("value", given.span(), given.value()))));
    }
    return plugin.withValue(
        plugin.value().with(Yaml.Entry.of("properties", properties.span(), properties)));
  }
}
