package dev.orrery.engine.workflow.lifecycle;

import dev.orrery.dsl.api.plan.Expression;
import dev.orrery.dsl.api.plan.Node;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The types of node that stand for another deployment, and may have made it. */
public final class ChildNodes {
  private static final List<String> TYPES =
      List.of(
          "cloudify.nodes.Component",
          "cloudify.nodes.BlueprintDeployment",
          "cloudify.nodes.DeploymentProxy");

  /** The settings that say which deployment it is, as opposed to what that is made of. */
  private static final List<ValuePath> IDENTITY =
      Stream.of("id", "external_resource", "auto_inc_suffix")
          .map(name -> ValuePath.of("deployment", name))
          .toList();

  private ChildNodes() {}

  /** Whether taking the node down may uninstall a whole deployment. */
  public static boolean includes(Node node) {
    // An import's namespace may stand before a type's name.
    return node.typeHierarchy().stream().anyMatch(type -> TYPES.stream().anyMatch(type::endsWith));
  }

  /** Whether two definitions of such a node name different deployments. */
  public static boolean nameDifferentDeployments(Node one, Node other) {
    return includes(one) && !identityOf(one).equals(identityOf(other));
  }

  private static List<Optional<Value>> identityOf(Node node) {
    Value config =
        Expression.asWritten(node.properties()).get("resource_config").orElse(Value.none());
    return IDENTITY.stream().map(path -> path.find(config).filter(Value::truthy)).toList();
  }
}
