package dev.orrery.dsl.tosca.load;

import static dev.orrery.dsl.tosca.load.ShortFormExpander.ANY;
import static dev.orrery.dsl.tosca.load.ShortFormExpander.DICT;
import static dev.orrery.dsl.tosca.load.ShortFormExpander.FLAG;
import static dev.orrery.dsl.tosca.load.ShortFormExpander.INTEGER;
import static dev.orrery.dsl.tosca.load.ShortFormExpander.LIST;
import static dev.orrery.dsl.tosca.load.ShortFormExpander.TEXT;
import static dev.orrery.dsl.tosca.load.ShortFormExpander.TEXTS;
import static dev.orrery.dsl.tosca.load.ShortFormExpander.adapted;
import static dev.orrery.dsl.tosca.load.ShortFormExpander.leaf;
import static dev.orrery.dsl.tosca.load.ShortFormExpander.shortFor;

import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.grammar.Shape;
import dev.orrery.dsl.grammar.Shape.Fields;
import dev.orrery.dsl.grammar.Shape.ListOf;
import dev.orrery.dsl.grammar.Shape.Named;
import dev.orrery.dsl.schema.PrimitiveTypes;
import dev.orrery.dsl.tosca.syntax.FunctionCall;
import dev.orrery.dsl.tosca.syntax.Occurrences;
import dev.orrery.dsl.tosca.syntax.ToscaVersion;
import dev.orrery.dsl.tosca.syntax.TypeSection;
import dev.orrery.dsl.yaml.Yaml;
import dev.orrery.dsl.yaml.YamlNodes;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The keys of type definitions, and of what templates share with them. */
final class TypeGrammar {
  private static final Set<String> INTERFACE_KEYS =
      Set.of(
          "type",
          "derived_from",
          "version",
          "metadata",
          "description",
          "inputs",
          "operations",
          "notifications",
          "_extensions");
  private static final Set<String> DEFINITION_KEYS =
      Set.of(
          "type",
          "description",
          "required",
          "default",
          "value",
          "status",
          "constraints",
          "entry_schema",
          "key_schema",
          "metadata",
          "external_schema");
  private static final List<String> TRIGGER_KEYS =
      List.of(
          "description",
          "event",
          "event_type",
          "schedule",
          "target_filter",
          "condition",
          "constraint",
          "period",
          "evaluations",
          "method",
          "action");
  private static final int DEEPEST_SCHEMA = 8;

  private final ShortFormExpander forms;
  private final Shape schema;
  final Shape occurrences;
  final Fields definition;
  final Shape artifacts;
  final Shape triggers;
  private final Shape metadata;
  private final Shape version;
  private final Shape constraints;
  private final Shape definitions;
  private final Shape inputs;
  private final Shape artifact;

  TypeGrammar(ShortFormExpander forms) {
    this.forms = forms;
    metadata = new Named(leaf("string", "integer", "float", "boolean"));
    version =
        forms.such(
            "a version such as 1.2 or 1.2.3.beta-4",
            node -> PrimitiveTypes.fits("version", Expression.of(node.toValue())));
    occurrences =
        forms.such(
            "[least, most]: two counts, of which the second may be UNBOUNDED",
            node -> Occurrences.of(node).isPresent());
    constraints = new ListOf(DICT);
    schema = schema(DEEPEST_SCHEMA);
    definition =
        described()
            .optional("type", forms.type(TypeSection.DATA))
            .optional("required", FLAG)
            .optional("default", ANY)
            .optional("value", ANY)
            .optional(
                "status", forms.oneOf("supported", "unsupported", "experimental", "deprecated"))
            .optional("constraints", constraints)
            .optional("entry_schema", schema)
            .optional("key_schema", schema)
            .optional("external_schema", TEXT);
    definitions = new Named(adapted(TypeGrammar::asDefinition, definition));
    // Before 1.3 an input in a type is a definition, though people do write a bare call.
    inputs =
        forms.version() == ToscaVersion.V1_3
            ? definitions
            : new Named(
                adapted(
                    node -> FunctionCall.in(node).isPresent() ? asDefinition(node) : node,
                    definition));
    Fields trigger = Fields.NONE;
    for (String key : TRIGGER_KEYS) {
      trigger = trigger.optional(key, ANY);
    }
    triggers = new Named(trigger);
    Fields fields =
        described()
            .required("file", forms.path())
            .optional("type", forms.type(TypeSection.ARTIFACT))
            .optional("repository", TEXT)
            .optional("deploy_path", TEXT)
            .optional("artifact_version", ANY)
            .optional("checksum", TEXT)
            .optional("checksum_algorithm", TEXT)
            .optional("properties", DICT);
    artifact = shortFor("file", fields);
    artifacts = new Named(artifact);
  }

  Fields described() {
    return Fields.NONE.optional("description", TEXT).optional("metadata", metadata);
  }

  /** A value alone refines an inherited definition. */
  private static Yaml asDefinition(Yaml node) {
    boolean isDefinition =
        node instanceof Yaml.Mapping
            && (node.names().isEmpty() || !Collections.disjoint(node.names(), DEFINITION_KEYS));
    return isDefinition ? node : YamlNodes.under("value", node);
  }

  private Shape schema(int depth) {
    Fields fields =
        described()
            .required("type", forms.type(TypeSection.DATA))
            .optional("constraints", constraints);
    if (depth == 0) {
      return shortFor("type", fields);
    }
    Shape inner = schema(depth - 1);
    return shortFor("type", fields.optional("entry_schema", inner).optional("key_schema", inner));
  }

  /** Operations stand under {@code operations}, or beside the interface's own keys. */
  private Shape withOperations(Fields own, Shape inputs) {
    Fields implementation =
        Fields.NONE
            .optional("primary", artifact)
            .optional("dependencies", new ListOf(artifact))
            .optional("timeout", INTEGER)
            .optional(
                "operation_host", forms.oneOf("SELF", "HOST", "SOURCE", "TARGET", "ORCHESTRATOR"));
    Shape operations =
        new Named(
            shortFor(
                "implementation",
                Fields.NONE
                    .optional("description", TEXT)
                    .optional("implementation", shortFor("primary", implementation))
                    .optional("inputs", inputs)
                    .optional("outputs", new Named(LIST))));
    return adapted(
        TypeGrammar::gathered,
        own.optional("inputs", inputs)
            .optional("operations", operations)
            .optional("notifications", operations));
  }

  private static Yaml gathered(Yaml node) {
    Map<Boolean, List<Yaml.Entry>> isOwn =
        node.entries().stream()
            .collect(Collectors.partitioningBy(entry -> INTERFACE_KEYS.contains(entry.name())));
    List<Yaml.Entry> operations = isOwn.getOrDefault(false, List.of());
    return operations.isEmpty()
        ? node
        : Yaml.Mapping.of(isOwn.getOrDefault(true, List.of()), node.span())
            .with(
                "operations",
                YamlNodes.merged(node.get("operations"), Yaml.Mapping.of(operations, node.span())));
  }

  /** The inputs are definitions in a type, and values in a template. */
  Shape interfaces(Shape inputs) {
    return new Named(
        withOperations(
            Fields.NONE
                .optional("type", forms.type(TypeSection.INTERFACE))
                .optional("description", TEXT),
            inputs));
  }

  Shape of(TypeSection section) {
    Fields type =
        described()
            .optional("derived_from", forms.type(section))
            .optional("version", version)
            .optional("_extensions", ANY);
    Fields withProperties = type.optional("properties", definitions);
    Fields withAttributes = withProperties.optional("attributes", definitions);
    return switch (section) {
      case DATA ->
          withProperties
              .optional("type", forms.type(section))
              .optional("constraints", constraints)
              .optional("entry_schema", schema)
              .optional("key_schema", schema);
      case ARTIFACT -> withProperties.optional("mime_type", TEXT).optional("file_ext", TEXTS);
      case CAPABILITY ->
          withAttributes.optional("valid_source_types", forms.types(TypeSection.NODE));
      case INTERFACE -> withOperations(type, inputs);
      case RELATIONSHIP ->
          withAttributes
              .optional("interfaces", interfaces(inputs))
              .optional(
                  "valid_target_types", forms.types(TypeSection.CAPABILITY, TypeSection.NODE));
      case NODE -> withParts(withAttributes).optional("artifacts", artifacts);
      case GROUP -> withParts(withAttributes).optional("members", forms.types(TypeSection.NODE));
      case POLICY ->
          withProperties
              .optional("targets", forms.types(TypeSection.NODE, TypeSection.GROUP))
              .optional("triggers", triggers);
    };
  }

  private Fields withParts(Fields type) {
    Fields capability =
        Fields.NONE
            .optional("type", forms.type(TypeSection.CAPABILITY))
            .optional("description", TEXT)
            .optional("properties", definitions)
            .optional("attributes", definitions)
            .optional("valid_source_types", forms.types(TypeSection.NODE))
            .optional("occurrences", occurrences);
    Fields relationship =
        Fields.NONE
            .required("type", forms.type(TypeSection.RELATIONSHIP))
            .optional("description", TEXT)
            .optional("interfaces", interfaces(inputs));
    Fields requirement =
        Fields.NONE
            .optional("capability", forms.type(TypeSection.CAPABILITY))
            .optional("description", TEXT)
            .optional("node", forms.type(TypeSection.NODE))
            .optional("relationship", shortFor("type", relationship))
            .optional("occurrences", occurrences);
    return type.optional("capabilities", new Named(shortFor("type", capability)))
        .optional("requirements", forms.listOfNamed(shortFor("capability", requirement)))
        .optional("interfaces", interfaces(inputs));
  }
}
