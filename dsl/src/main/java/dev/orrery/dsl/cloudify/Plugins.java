package dev.orrery.dsl.cloudify;

import dev.orrery.dsl.api.Diagnostic;
import dev.orrery.dsl.api.plan.Executor;
import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.report.Report;
import dev.orrery.dsl.schema.Completion;
import dev.orrery.dsl.schema.Primitives;
import dev.orrery.dsl.yaml.Yaml;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Checks plugin declarations, and gives them the property values that their import states. */
final class Plugins {
  private Plugins() {}

  /** Each plugin's executor. */
  static Map<String, Executor> check(Yaml blueprint, Report report) {
    Map<String, Executor> executors = new LinkedHashMap<>();
    for (Yaml.Entry plugin : blueprint.get("plugins").entries()) {
      executors.put(
          plugin.name(), executor(plugin.get("executor"), 18, report).orElse(Executor.CENTRAL));
      boolean hasCode =
          plugin.get("source").toValue().truthy() || plugin.get("package_name").toValue().truthy();
      if (plugin.get("install").bool().orElse(true) && !hasCode) {
        report.add(
            Diagnostic.error(
                    "nothing-to-install",
                    plugin.span(),
                    "the plugin '" + plugin.name() + "' has neither a source nor a package_name")
                .withCode(50)
                .withHint("add one, or 'install: false'"));
      }
    }
    return executors;
  }

  static Map<String, Value.Dict> fields(Yaml blueprint) {
    Map<String, Value.Dict> plugins = new LinkedHashMap<>();
    blueprint
        .get("plugins")
        .entries()
        .forEach(plugin -> plugins.put(plugin.name(), plugin.value().toDict()));
    return plugins;
  }

  static Optional<Executor> executor(Yaml written, int code, Report report) {
    List<String> names = List.of(Executor.CENTRAL.written(), Executor.HOST_AGENT.written());
    written
        .text()
        .filter(name -> !names.contains(name))
        .ifPresent(
            name ->
                report.add(
                    Diagnostic.error(
                            "invalid-executor", written.span(), "'" + name + "' is not an executor")
                        .withCode(code)
                        .withHint("write " + String.join(" or ", names))));
    return written.text().filter(names::contains).flatMap(Executor::named);
  }

  /** The imported file, with the given values set in its plugins' properties. */
  static Yaml configure(Yaml root, Yaml values, Report report) {
    if (values.entries().isEmpty()) {
      return root;
    }
    return root.mapEntries(
        section ->
            section.name().equals("plugins")
                ? section.withValue(
                    section.value().mapEntries(plugin -> configure(plugin, values, report)))
                : section);
  }

  private static Yaml.Entry configure(Yaml.Entry plugin, Yaml values, Report report) {
    Yaml properties = plugin.get("properties");
    if (properties.entries().isEmpty()) {
      return plugin;
    }
    for (Yaml.Entry given : values.entries()) {
      Yaml.Entry declared = properties.byName().get(given.name());
      if (declared == null) {
        report.add(
            Diagnostic.error(
                    "undeclared-property",
                    given.span(),
                    "the plugin '" + plugin.name() + "' has no property '" + given.name() + "'")
                .withCode(221)
                .suggestClosest(given.name(), properties.names()));
        continue;
      }
      String type = declared.get("type").text().orElse("string");
      Expression value = Expression.parse(given.value().toValue());
      boolean scalarFits =
          !type.equals("string")
              || given.value() instanceof Yaml.Scalar
              || value instanceof Expression.Call;
      if (!scalarFits || !Primitives.fits(type, value)) {
        report.add(
            Diagnostic.error(
                    Completion.WRONG_TYPE,
                    given.value().span(),
                    "the property '" + given.name() + "' " + Primitives.mismatch(type, value))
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
