package dev.orrery.dsl.tosca.plan;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.tosca.template.EntityTemplate;
import dev.orrery.dsl.yaml.Yaml;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The plugins that {@code aria.Plugin} policies declare, and Orrery's own for implementations. */
final class PluginPolicies {
  static final String OWN = "tosca";

  private static final Pattern MAPPING = Pattern.compile("\\s*([^\\s>]+)\\s*>\\s*(\\S+)\\s*");
  private static final Pattern DOTTED = Pattern.compile("(\\w+)\\.([\\w.]+)");

  /** A plugin, by the name that the engine knows it by, and one of its tasks. */
  record Task(String plugin, String name) {}

  private final Map<String, Value.Dict> declared = new LinkedHashMap<>();

  PluginPolicies(Collection<EntityTemplate> policies) {
    for (EntityTemplate policy : policies) {
      if (policy.type().is("aria.Plugin")
          && !policy.own().get("properties").get("enabled").bool().equals(Optional.of(false))) {
        Value.Dict fields = Value.Dict.EMPTY.with("package_name", Value.of(policy.name()));
        Yaml version = policy.own().get("properties").get("version");
        // ARIA takes the version for the oldest that will do.
        declared.put(
            shortName(policy.name()),
            version.isNull()
                ? fields
                : fields.with("package_version", Value.of(">=" + version.display())));
      }
    }
  }

  private static String shortName(String packageName) {
    return packageName.replaceFirst("^cloudify-(.+)-plugin$", "$1");
  }

  Map<String, Value.Dict> declared() {
    return declared;
  }

  /** The task that {@code plugin > task} names, or a declared plugin's {@code plugin.task}. */
  Optional<Task> taskOf(String implementation, boolean isFile) {
    Matcher mapping = MAPPING.matcher(implementation);
    if (mapping.matches()) {
      return Optional.of(new Task(shortName(mapping.group(1)), mapping.group(2)));
    }
    Matcher dotted = DOTTED.matcher(implementation);
    return !isFile && dotted.matches() && declared.containsKey(dotted.group(1))
        ? Optional.of(new Task(dotted.group(1), dotted.group(2)))
        : Optional.empty();
  }
}
