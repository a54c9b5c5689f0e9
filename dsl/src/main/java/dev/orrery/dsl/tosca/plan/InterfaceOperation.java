package dev.orrery.dsl.tosca.plan;

import dev.orrery.dsl.tosca.types.FieldDefinition;
import dev.orrery.dsl.tosca.types.ToscaType;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One operation of a node or a relationship.
 *
 * @param inputs its interface's, and its own
 */
record InterfaceOperation(
    String interfaceName,
    String name,
    ToscaType.Operation definition,
    Map<String, FieldDefinition> inputs) {
  static final String LIFECYCLE = "cloudify.interfaces.lifecycle.";
  private static final String RELATIONSHIP = "cloudify.interfaces.relationship_lifecycle.";

  /** As in ARIA, {@code add_source} runs before {@code add_target}, and so with removal. */
  static final List<String> TARGET_FIRST =
      List.of(RELATIONSHIP + "establish", RELATIONSHIP + "unlink");

  /** An operation's name in the plan, and whether it is on a relationship's target side. */
  record Name(String full, boolean onTarget) {}

  static List<InterfaceOperation> allOf(ToscaType owner) {
    List<InterfaceOperation> all = new ArrayList<>();
    for (Map.Entry<String, ToscaType.Interface> each : owner.interfaces().entrySet()) {
      ToscaType.Interface declared = each.getValue();
      var operations = declared.operations();
      operations.forEach(
          (name, own) ->
              all.add(new InterfaceOperation(each.getKey(), name, own, inputs(declared, own))));
    }
    return all;
  }

  private static Map<String, FieldDefinition> inputs(
      ToscaType.Interface shared, ToscaType.Operation own) {
    Map<String, FieldDefinition> all = new LinkedHashMap<>(shared.inputs());
    own.inputs()
        .forEach(
            (name, field) ->
                all.merge(
                    name, field, (first, second) -> second.value().isPresent() ? second : first));
    return all;
  }

  /** As a template writes it, such as {@code Standard.create}. */
  String written() {
    return interfaceName + "." + name;
  }

  boolean isImplemented() {
    return !definition.implementation().get("primary").isNull();
  }

  /** Those of {@code Standard} and {@code Configure} have Cloudify's names in the plan. */
  Name planned() {
    if (interfaceName.equals("Standard") && name.matches("create|configure|start|stop|delete")) {
      return new Name(LIFECYCLE + name, false);
    }
    // The adding and removing ones are named after the other end.
    return switch (interfaceName.equals("Configure") ? name : "") {
      case "pre_configure_source", "pre_configure_target" ->
          new Name(RELATIONSHIP + "preconfigure", name.endsWith("target"));
      case "post_configure_source", "post_configure_target" ->
          new Name(RELATIONSHIP + "postconfigure", name.endsWith("target"));
      case "add_source", "add_target" ->
          new Name(RELATIONSHIP + "establish", name.endsWith("source"));
      case "remove_source", "remove_target" ->
          new Name(RELATIONSHIP + "unlink", name.endsWith("source"));
      default ->
          new Name(written(), definition.implementation().get("operation_host").isText("TARGET"));
    };
  }
}
