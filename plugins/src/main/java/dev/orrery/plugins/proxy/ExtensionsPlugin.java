package dev.orrery.plugins.proxy;

import dev.orrery.dsl.api.value.ValuePath;
import dev.orrery.plugins.ctx.ResourceReader;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Mirror;
import dev.orrery.spi.plugin.Outcome;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs the base types {@code Component}, {@code SharedResource} and {@code Blueprint}. */
public final class ExtensionsPlugin extends TaskPlugin {
  private static final List<Mirror> CAPABILITIES =
      List.of(
          new Mirror(ValuePath.of("capabilities"), Mirror.Section.CAPABILITIES, Optional.empty()));

  private final ResourceReader resources = new ResourceReader();

  @Override
  public String name() {
    return "cfy_extensions";
  }

  @Override
  @Nullable Task task(String name) {
    return switch (name.replaceFirst("^cloudify_types\\.", "")) {
      case "component.upload_blueprint" -> call -> component(call).upload();
      case "component.create" -> call -> component(call).create();
      case "component.execute_start" -> call -> component(call).execute(CAPABILITIES);
      case "component.delete" -> call -> component(call).delete();
      case "component.refresh", "shared_resource.refresh" ->
          call -> component(call).mirror(CAPABILITIES);
      case "component.check_status" -> call -> component(call).checkStatus();
      case "component.heal" -> call -> component(call).heal();
      case "component.check_drift", "shared_resource.check_drift" ->
          call -> component(call).drift();
      case "component.update" -> call -> component(call).update();
      case "shared_resource.connect_deployment" -> call -> component(call).connect(CAPABILITIES);
      case "shared_resource.execute_workflow" -> call -> component(call).runFromRelationship();
      case "shared_resource.check_status" -> call -> component(call).requireInstalled();
      // Its use lapses when it is deleted.
      case "shared_resource.disconnect_deployment" -> call -> Outcome.done();
      case "blueprint.upload" -> call -> blueprint(call).uploadUnderItsOwnId();
      case "blueprint.delete" -> call -> blueprint(call).delete();
      default -> null;
    };
  }

  private ComponentNode component(Invocation call) {
    return new ComponentNode(call, resources);
  }

  private ChildBlueprint blueprint(Invocation call) {
    return new ChildBlueprint(call, ComponentNode.configOf(call), resources);
  }
}
