package dev.orrery.plugins.proxy;

import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.plugins.ctx.ResourceReader;
import dev.orrery.plugins.input.InputMap;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Mirror;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The utilities plugin's {@code cloudify.nodes.DeploymentProxy}, which is a component that reads
 * outputs.
 */
public final class UtilitiesPlugin extends TaskPlugin {
  private final ResourceReader resources = new ResourceReader();

  @Override
  public String name() {
    return "cfy_util";
  }

  @Override
  @Nullable Task task(String name) {
    return switch (name.replaceFirst("^cloudify_deployment_proxy\\.tasks\\.", "")) {
      case "upload_blueprint" -> call -> component(call).upload();
      case "create_deployment" -> call -> component(call).create();
      case "execute_start" -> call -> component(call).execute(outputsOf(call));
      case "delete_deployment" -> call -> component(call).delete();
      default -> null;
    };
  }

  private ComponentNode component(Invocation call) {
    if (call.subject().runner().typeHierarchy().contains("cloudify.nodes.NodeInstanceProxy")) {
      throw Refusal.unsupported(
          "cloudify.nodes.NodeInstanceProxy is not supported: give the other deployment outputs, and use a DeploymentProxy");
    }
    return new ComponentNode(call, resources);
  }

  /** All of them under their own names, or else those that {@code outputs} maps to ours. */
  private static List<Mirror> outputsOf(Invocation call) {
    InputMap deployment = ComponentNode.configOf(call).map("deployment");
    InputMap named = deployment.map("outputs");
    if (!named.values().truthy()
        && deployment.values().get("all_outputs").map(Value::truthy).orElse(true)) {
      return List.of(
          new Mirror(
              ValuePath.of("deployment", "outputs"), Mirror.Section.OUTPUTS, Optional.empty()));
    }
    List<Mirror> mirrors = new ArrayList<>();
    for (String theirs : named.values().entries().keySet()) {
      ValuePath ours = ValuePath.of("deployment", "outputs", named.required(theirs));
      mirrors.add(new Mirror(ours, Mirror.Section.OUTPUTS, Optional.of(theirs)));
    }
    return mirrors;
  }
}
