package dev.orrery.plugins.proxy;

import org.jspecify.annotations.Nullable;

/** Runs the first proxy plugin's {@code DeploymentProxy} and {@code BlueprintDeployment}. */
public final class ProxyPlugin extends TaskPlugin {
  @Override
  public String name() {
    return "proxy";
  }

  @Override
  @Nullable Task task(String name) {
    return switch (name) {
      case "deployments.tasks.create_validation" -> call -> new DeploymentProxy(call).validate();
      case "deployments.tasks.wait_for_deployment" -> call -> new DeploymentProxy(call).await();
      case "deployments.tasks.inherit_deployment_attributes" ->
          call -> new DeploymentProxy(call).inherit();
      case "deployments.tasks.cleanup" -> call -> new DeploymentProxy(call).cleanUp();
      case "deployments.tasks.get_outputs" -> DeploymentProxy::handOn;
      case "blueprints.tasks.create_validation" -> call -> new BlueprintDeployment(call).validate();
      case "blueprints.tasks.create_deployment" -> call -> new BlueprintDeployment(call).create();
      case "deployments.tasks.install_deployment" ->
          call -> new BlueprintDeployment(call).install();
      case "deployments.tasks.uninstall_deployment" ->
          call -> new BlueprintDeployment(call).uninstall();
      case "blueprints.tasks.delete_deployment" -> call -> new BlueprintDeployment(call).delete();
      default -> null;
    };
  }
}
