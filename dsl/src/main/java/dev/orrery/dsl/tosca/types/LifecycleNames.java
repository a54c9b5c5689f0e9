package dev.orrery.dsl.tosca.types;

import java.util.List;

/** The plan's names for the operations of {@code Standard} and {@code Configure}. */
public final class LifecycleNames {
  public static final String NODE = "cloudify.interfaces.lifecycle.";
  private static final String RELATIONSHIP = "cloudify.interfaces.relationship_lifecycle.";

  /** The types of the two. */
  static final List<String> INTERFACES =
      List.of(
          "tosca.interfaces.node.lifecycle.Standard", "tosca.interfaces.relationship.Configure");

  /** As in ARIA, {@code add_source} runs before {@code add_target}, and so with removal. */
  public static final List<String> TARGET_FIRST =
      List.of(RELATIONSHIP + "establish", RELATIONSHIP + "unlink");

  /** An operation's name in the plan, and whether it is on a relationship's target side. */
  public record Name(String full, boolean onTarget) {}

  private LifecycleNames() {}

  public static Name of(String anInterface, String operation, ToscaType.Operation definition) {
    if (anInterface.equals("Standard") && operation.matches("create|configure|start|stop|delete")) {
      return new Name(NODE + operation, false);
    }
    Name own =
        new Name(
            anInterface + "." + operation,
            definition.implementation().get("operation_host").isText("TARGET"));
    // The adding and removing ones are named after the other end.
    return switch (anInterface.equals("Configure") ? operation : "") {
      case "pre_configure_source", "pre_configure_target" ->
          new Name(RELATIONSHIP + "preconfigure", operation.endsWith("target"));
      case "post_configure_source", "post_configure_target" ->
          new Name(RELATIONSHIP + "postconfigure", operation.endsWith("target"));
      case "add_source", "add_target" ->
          new Name(RELATIONSHIP + "establish", operation.endsWith("source"));
      case "remove_source", "remove_target" ->
          new Name(RELATIONSHIP + "unlink", operation.endsWith("source"));
      default -> own;
    };
  }
}
