package dev.orrery.dsl.api;

import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.Topology;
import dev.orrery.dsl.api.value.Value;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Compiles blueprints that tests write as text. */
final class TestBlueprints {
  static final String HEAD =
      """
      tosca_definitions_version: cloudify_dsl_1_5
      imports: [cloudify/types/types.yaml]
      """;

  static final Path RESOURCES = Path.of("src/test/resources/blueprints");

  private TestBlueprints() {}

  static Path write(Path file, String text) {
    try {
      Files.createDirectories(file.getParent());
      return Files.writeString(file, text);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Compiles the sections below a head that imports the base types. */
  static Compilation<Plan> compile(Path folder, String sections) {
    return new BlueprintCompiler()
        .compile(write(folder.resolve("blueprint.yaml"), HEAD + sections));
  }

  static Plan plan(Path folder, String sections) {
    return compile(folder, sections).orElseThrow();
  }

  /** Instances are named web_1, web_2 and so on. */
  static Compilation<Topology> instantiate(Plan plan, String inputs) {
    Map<String, Integer> counts = new HashMap<>();
    return BlueprintCompiler.instantiate(
        plan, dict(inputs), name -> name + "_" + counts.merge(name, 1, Integer::sum));
  }

  static Topology topology(Path folder, String sections) {
    return instantiate(plan(folder, sections), "{}").orElseThrow();
  }

  static Value value(String yaml) {
    return Values.parse(yaml, "test").orElseThrow();
  }

  static Value.Dict dict(String yaml) {
    return (Value.Dict) value(yaml);
  }

  static List<String> messages(Compilation<?> compilation) {
    return compilation.diagnostics().errors().stream().map(Diagnostic::message).toList();
  }

  static List<String> names(Compilation<?> compilation) {
    return compilation.diagnostics().errors().stream().map(Diagnostic::name).toList();
  }

  /** A template with its count, and relationships written as "contained_in vm". */
  static String node(String name, String type, int count, String... relationships) {
    String list =
        Arrays.stream(relationships)
            .map(each -> each.split(" ", 3))
            .map(
                words ->
                    "{type: cloudify.relationships.%s, target: %s, properties: {connection_type: %s}}"
                        .formatted(words[0], words[1], words.length > 2 ? words[2] : "all_to_all"))
            .collect(Collectors.joining(", "));
    return "  %s: {type: cloudify.nodes.%s, instances: {deploy: %d}, relationships: [%s]}\n"
        .formatted(name, type, count, list);
  }

  static String scaled(String groups, String... targets) {
    return "groups: %s\npolicies: {twice: {type: cloudify.policies.scaling, properties: {default_instances: 2}, targets: [%s]}}\n"
        .formatted(groups, String.join(", ", targets));
  }
}
