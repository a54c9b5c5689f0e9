package dev.orrery.dsl.cloudify;

import dev.orrery.dsl.schema.PrimitiveTypes;
import dev.orrery.dsl.yaml.Yaml;
import dev.orrery.dsl.yaml.YamlNodes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Puts a namespace before each name that its files define, and before their references to names. No
 * later pass knows of namespaces: to them {@code db--server} is a name like any other.
 */
final class NamespacePrefixer {
  private static final Set<String> NAMED_SECTIONS =
      Set.of(
          "inputs",
          "plugins",
          "data_types",
          "node_types",
          "relationships",
          "node_templates",
          "workflows",
          "outputs",
          "capabilities",
          "groups",
          "policies",
          "policy_types",
          "policy_triggers",
          "labels",
          "blueprint_labels",
          "resource_tags");
  private static final Set<String> CALLS_WITH_A_NAME =
      Set.of("get_input", "get_property", "get_attribute");
  private static final Set<String> SCOPES = Set.of("SELF", "SOURCE", "TARGET");

  /** Where names are referred to. A star is every entry or item; a bar parts alternatives. */
  private static final List<String> REFERENCES =
      List.of(
          "data_types|node_types|relationships/*/derived_from",
          "data_types|node_types|relationships|policy_types/*/properties|runtime_properties/*/type",
          "node_types|relationships/*/interfaces|source_interfaces|target_interfaces/*/*/inputs/*/type",
          "workflows|policy_triggers/*/parameters/*/type",
          "inputs|node_templates/*/type",
          "node_templates/*/relationships/*/type|target",
          "groups/*/members/*",
          "groups/*/policies/*/type",
          "groups/*/policies/*/triggers/*/type",
          "policies/*/targets/*");

  /** Where an operation or a workflow stands, as text or as a dict. */
  private static final List<String> MAPPINGS =
      List.of(
          "node_types|relationships|node_templates/*/interfaces|source_interfaces|target_interfaces/*/*",
          "node_templates/*/relationships/*/source_interfaces|target_interfaces/*/*",
          "workflows/*");

  private final String prefix;
  private final Set<String> baseTypes;
  private final Set<String> basePlugins;

  private NamespacePrefixer(String prefix, List<BlueprintDocument> documents) {
    this.prefix = prefix;
    this.baseTypes =
        baseNames(
            documents,
            "data_types",
            "node_types",
            "relationships",
            "policy_types",
            "policy_triggers");
    this.basePlugins = baseNames(documents, "plugins");
  }

  static List<BlueprintDocument> apply(List<BlueprintDocument> documents) {
    return documents.stream()
        .map(
            each ->
                each.prefix().isEmpty()
                    ? each
                    : each.withRoot(
                        new NamespacePrefixer(each.prefix(), documents).apply(each.root())))
        .toList();
  }

  private Yaml apply(Yaml root) {
    Yaml changed = root;
    for (String path : REFERENCES) {
      changed = at(changed, List.of(path.split("/", -1)), node -> prefixed(node, this::isOwnName));
    }
    for (String path : MAPPINGS) {
      changed = at(changed, List.of(path.split("/", -1)), this::mapping);
    }
    return changed.mapEntries(
        section ->
            NAMED_SECTIONS.contains(section.name())
                ? section.withValue(section.value().mapEntries(this::definition))
                : section.withValue(calls(section.value())));
  }

  /** What the base types define, and this namespace does not define again. */
  private Set<String> baseNames(List<BlueprintDocument> documents, String... sections) {
    Set<String> names = new HashSet<>();
    for (String section : sections) {
      documents.stream()
          .filter(BlueprintDocument::isBaseTypes)
          .forEach(base -> names.addAll(base.root().get(section).names()));
      documents.stream()
          .filter(each -> each.prefix().equals(prefix))
          .forEach(own -> names.removeAll(own.root().get(section).names()));
    }
    return names;
  }

  private Yaml.Entry definition(Yaml.Entry entry) {
    return Yaml.Entry.of(
        entry.name().startsWith("cloudify.") ? entry.name() : prefix + entry.name(),
        entry.span(),
        calls(entry.value()));
  }

  private boolean isOwnName(String name) {
    return !name.startsWith("cloudify.")
        && !PrimitiveTypes.NAMES.contains(name)
        && !baseTypes.contains(name);
  }

  private Yaml mapping(Yaml operation) {
    UnaryOperator<Yaml> implementation = node -> prefixed(node, this::isOwnImplementation);
    return at(implementation.apply(operation), List.of("implementation|mapping"), implementation);
  }

  private boolean isOwnImplementation(String text) {
    return !text.isEmpty()
        && !text.startsWith("cloudify.")
        && !TaskResolver.isUrl(text)
        && !TaskResolver.isInline(text)
        && basePlugins.stream().noneMatch(plugin -> text.startsWith(plugin + "."));
  }

  private Yaml calls(Yaml node) {
    return node.mapItems(this::calls).mapEntries(entry -> entry.withValue(callsUnder(entry, node)));
  }

  private Yaml callsUnder(Yaml.Entry entry, Yaml parent) {
    Yaml value = calls(entry.value());
    boolean named = CALLS_WITH_A_NAME.contains(entry.name());
    return named && ExpressionReader.callIn(parent).isPresent() ? firstArgument(value) : value;
  }

  private Yaml firstArgument(Yaml arguments) {
    if (arguments.items().isEmpty()) {
      return prefixed(arguments, name -> true);
    }
    List<Yaml> items = new ArrayList<>(arguments.items());
    items.set(0, prefixed(items.get(0), name -> !SCOPES.contains(name)));
    return new Yaml.Sequence(items, arguments.span());
  }

  private Yaml prefixed(Yaml node, Predicate<String> isOwn) {
    return node.text()
        .filter(isOwn)
        .map(name -> YamlNodes.text(prefix + name, node.span()))
        .orElse(node);
  }

  private static Yaml at(Yaml node, List<String> path, UnaryOperator<Yaml> change) {
    if (path.isEmpty()) {
      return change.apply(node);
    }
    List<String> keys = List.of(path.get(0).split("\\|", -1));
    List<String> rest = path.subList(1, path.size());
    boolean all = keys.contains("*");
    return node.mapItems(item -> all ? at(item, rest, change) : item)
        .mapEntries(
            entry ->
                all || keys.contains(entry.name())
                    ? entry.withValue(at(entry.value(), rest, change))
                    : entry);
  }
}
