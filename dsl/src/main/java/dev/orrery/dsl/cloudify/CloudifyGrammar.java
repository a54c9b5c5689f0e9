package dev.orrery.dsl.cloudify;

import static dev.orrery.dsl.cloudify.DslVersion.V1_1;
import static dev.orrery.dsl.cloudify.DslVersion.V1_2;
import static dev.orrery.dsl.cloudify.DslVersion.V1_3;
import static dev.orrery.dsl.cloudify.DslVersion.V1_4;
import static dev.orrery.dsl.cloudify.DslVersion.V1_5;

import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.dsl.grammar.Shape;
import dev.orrery.dsl.grammar.Shape.Fields;
import dev.orrery.dsl.grammar.Shape.ListOf;
import dev.orrery.dsl.grammar.Shape.Named;
import dev.orrery.dsl.grammar.ShapeCheck;
import dev.orrery.dsl.report.DiagnosticReport;
import dev.orrery.dsl.yaml.Yaml;
import java.util.List;

/** Every key of the language, with its shape and the version that brought it. */
final class CloudifyGrammar {
  /** Places where a version allows only some values. */
  private enum Gated implements Shape.Mark {
    TYPE_NAME,
    CONSTRAINTS
  }

  private static final Shape ANY = leaf();
  private static final Shape TEXT = leaf("string");
  private static final Shape FLAG = leaf("boolean");
  private static final Shape INTEGER = leaf("integer");
  private static final Shape NUMBER = leaf("integer", "float");
  private static final Shape LIST = leaf("list");
  private static final Shape DICT = leaf("dict");
  private static final Shape TYPE = new Shape.Marked(Gated.TYPE_NAME, TEXT);

  private static final Fields PROPERTY =
      Fields.NONE
          .optional("type", TYPE)
          .optional("default", ANY)
          .optional("description", TEXT)
          .since(V1_2, "required", FLAG);
  private static final Shape PROPERTIES = new Named(PROPERTY);
  private static final Fields PARAMETER =
      PROPERTY
          .since(V1_4, "item_type", TYPE)
          .optional("constraints", new Shape.Marked(Gated.CONSTRAINTS, new ListOf(DICT)));
  private static final Shape INPUTS =
      new Named(
          PARAMETER
              .since(V1_3, "display_label", TEXT)
              .since(V1_3, "hidden", FLAG)
              .optional("display", Fields.NONE.optional("rows", INTEGER)));

  private static final Shape TYPE_INTERFACES = interfaces(INPUTS);
  private static final Shape TEMPLATE_INTERFACES = interfaces(DICT);

  private static final Shape DATA_TYPE =
      Fields.NONE
          .optional("derived_from", TEXT)
          .optional("description", TEXT)
          .optional("version", TEXT)
          .optional("properties", PROPERTIES);
  private static final Shape NODE_TYPE =
      Fields.NONE
          .optional("derived_from", TEXT)
          .optional("properties", PROPERTIES)
          .optional("runtime_properties", PROPERTIES)
          .optional("interfaces", TYPE_INTERFACES);
  private static final Shape RELATIONSHIP_TYPE =
      Fields.NONE
          .optional("derived_from", TEXT)
          .optional("properties", PROPERTIES)
          .optional("source_interfaces", TYPE_INTERFACES)
          .optional("target_interfaces", TYPE_INTERFACES);

  private static final Shape COUNTS =
      Fields.NONE
          .optional("default_instances", leaf("integer", "dict"))
          .optional("min_instances", leaf("integer", "dict"))
          .optional("max_instances", leaf("integer", "string", "dict"));
  private static final Shape RELATIONSHIP =
      Fields.NONE
          .required("type", TEXT)
          .required("target", TEXT)
          .optional("properties", DICT)
          .optional("source_interfaces", TEMPLATE_INTERFACES)
          .optional("target_interfaces", TEMPLATE_INTERFACES);
  private static final Shape NODE_TEMPLATE =
      Fields.NONE
          .required("type", TEXT)
          .optional("properties", DICT)
          .optional("interfaces", TEMPLATE_INTERFACES)
          .optional("relationships", new ListOf(RELATIONSHIP))
          .optional("instances", Fields.NONE.required("deploy", INTEGER))
          .since(
              V1_3,
              "capabilities",
              Fields.NONE.optional("scalable", Fields.NONE.optional("properties", COUNTS)));

  private static final Shape PLUGIN_PROPERTY =
      Fields.NONE
          .optional("type", TYPE)
          .optional("description", TEXT)
          .optional("display_label", TEXT)
          .optional("value", ANY);
  private static final Shape PLUGIN =
      Fields.NONE
          .required("executor", TEXT)
          .optional("source", TEXT)
          .optional("install", FLAG)
          .since(V1_1, "install_arguments", TEXT)
          .since(V1_2, "package_name", TEXT)
          .since(V1_2, "package_version", TEXT)
          .since(V1_2, "supported_platform", TEXT)
          .since(V1_2, "distribution", TEXT)
          .since(V1_2, "distribution_version", TEXT)
          .since(V1_2, "distribution_release", TEXT)
          .since(V1_5, "properties_description", TEXT)
          .since(V1_5, "properties", new Named(PLUGIN_PROPERTY));

  private static final Shape AVAILABILITY =
      Fields.NONE
          .optional("available", FLAG)
          .optional("node_instances_active", LIST)
          .optional("node_types_required", new ListOf(TEXT));
  private static final Shape WORKFLOW =
      Fields.NONE
          .required("mapping", TEXT)
          .optional("parameters", new Named(PARAMETER))
          .optional("is_cascading", FLAG)
          .since(V1_4, "availability_rules", AVAILABILITY)
          .orString();

  private static final Shape TRIGGER =
      Fields.NONE.required("type", TEXT).optional("parameters", DICT);
  private static final Shape GROUP_POLICY =
      Fields.NONE
          .required("type", TEXT)
          .optional("properties", DICT)
          .optional("triggers", new Named(TRIGGER));
  private static final Shape GROUP =
      Fields.NONE
          .required("members", new ListOf(TEXT))
          .optional("policies", new Named(GROUP_POLICY));
  private static final Shape POLICY =
      Fields.NONE
          .required("type", TEXT)
          .required("targets", new ListOf(TEXT))
          .optional("properties", COUNTS);
  private static final Shape POLICY_TYPE =
      Fields.NONE.required("source", TEXT).optional("properties", PROPERTIES);
  private static final Shape TRIGGER_TYPE =
      Fields.NONE.required("source", TEXT).optional("parameters", PROPERTIES);

  private static final Shape OUTPUT =
      Fields.NONE.required("value", ANY).optional("description", TEXT);
  private static final Shape EXECUTION_ARGUMENTS =
      Fields.NONE
          .optional("force", FLAG)
          .optional("is_dry_run", FLAG)
          .optional("wait_after_fail", INTEGER)
          .optional("allow_custom_parameters", FLAG);
  private static final Shape SCHEDULE =
      Fields.NONE
          .required("workflow", TEXT)
          .required("since", TEXT)
          .optional("until", TEXT)
          .optional("timezone", TEXT)
          .optional("recurrence", TEXT)
          .optional("weekdays", new ListOf(TEXT))
          .optional("count", INTEGER)
          .optional("slip", INTEGER)
          .optional("default_enabled", FLAG)
          .optional("stop_after_fail", FLAG)
          .optional("workflow_parameters", DICT)
          .optional("execution_arguments", EXECUTION_ARGUMENTS);
  private static final Shape SETTINGS =
      Fields.NONE
          .optional("display_name", leaf("string", "dict"))
          .optional("id_template", TEXT)
          .optional("default_groups", LIST)
          .optional("default_schedules", new Named(SCHEDULE));

  /** The version and the imports are checked by the passes that read them. */
  static final Shape BLUEPRINT =
      Fields.NONE
          .optional(DslVersion.KEY, ANY)
          .optional("imports", ANY)
          .since(V1_2, "description", TEXT)
          .optional("inputs", INPUTS)
          .optional("node_types", new Named(NODE_TYPE))
          .optional("relationships", new Named(RELATIONSHIP_TYPE))
          .since(V1_2, "data_types", new Named(DATA_TYPE))
          .optional("node_templates", new Named(NODE_TEMPLATE))
          .optional("outputs", new Named(OUTPUT))
          .optional("capabilities", new Named(OUTPUT))
          .optional("plugins", new Named(PLUGIN))
          .optional("workflows", new Named(WORKFLOW))
          .optional("groups", new Named(GROUP))
          .since(V1_3, "policies", new Named(POLICY))
          .optional("policy_types", new Named(POLICY_TYPE))
          .optional("policy_triggers", new Named(TRIGGER_TYPE))
          .optional("metadata", DICT)
          .since(V1_2, "dsl_definitions", leaf("dict", "list"))
          .optional("labels", labels(leaf("string", "dict")))
          .optional("blueprint_labels", labels(TEXT))
          .since(V1_3, "resource_tags", new Named(ANY))
          .optional("deployment_settings", SETTINGS)
          // Cloudify's manager writes these two into a blueprint whose imports it has resolved.
          .optional("imported_blueprints", new ListOf(TEXT))
          .optional("namespaces_mapping", new Named(TEXT));

  private CloudifyGrammar() {}

  private static Shape leaf(String... kinds) {
    return new Shape.Leaf(List.of(kinds));
  }

  private static Shape labels(Shape value) {
    return new Named(Fields.NONE.required("values", new ListOf(value)));
  }

  private static Shape interfaces(Shape inputs) {
    Shape operation =
        Fields.NONE
            .optional("implementation", TEXT)
            .optional("inputs", inputs)
            .optional("executor", TEXT)
            .since(V1_1, "max_retries", INTEGER)
            .since(V1_1, "retry_interval", NUMBER)
            .optional("timeout", NUMBER)
            .optional("timeout_recoverable", FLAG)
            .orString();
    return new Named(new Named(operation));
  }

  /** What fits the grammar and the version. The rest is reported. */
  static Yaml check(Yaml root, DslVersion version, DiagnosticReport report) {
    ShapeCheck.Observer gates =
        (mark, node, label, heading) -> {
          if (mark instanceof DslVersion since) {
            version.gate(since, label, heading, report);
          } else if (mark == Gated.TYPE_NAME) {
            gateType(node, version, report);
          } else {
            node.items().stream()
                .flatMap(each -> each.get("error_message").given().stream())
                .forEach(message -> version.gate(V1_5, "'error_message'", message.span(), report));
          }
        };
    return new ShapeCheck(gates, report).run(root, BLUEPRINT, "the blueprint");
  }

  private static void gateType(Yaml type, DslVersion version, DiagnosticReport report) {
    if (type.text().filter(Parameter.REFERENCE_TYPES::contains).isPresent()) {
      DslVersion since = type.isText("operation_name") ? V1_5 : V1_4;
      version.gate(since, "the type '" + type.display() + "'", type.span(), report);
    }
  }
}
