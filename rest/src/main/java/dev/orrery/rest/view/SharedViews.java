package dev.orrery.rest.view;

import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.DeploymentState;
import dev.orrery.api.Label;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.SecretInfo;
import dev.orrery.api.SecretUser;
import dev.orrery.api.list.ListedDeployment;
import dev.orrery.dsl.api.value.Value;

/**
 * The fields of the objects that both the application and plugins show, under Cloudify's names. The
 * command line prints each table whole, and scripts depend on that. Each call makes a new table.
 */
public final class SharedViews {
  private SharedViews() {}

  public static FieldTable<DeploymentInfo> deployment() {
    return new FieldTable<DeploymentInfo>()
        .text("id", DeploymentInfo::id)
        .text("blueprint_id", DeploymentInfo::blueprintId)
        .text("display_name", DeploymentInfo::displayName)
        .list("labels", DeploymentInfo::labels, label())
        .text("state", each -> each.state().label())
        .text(
            "installation_status",
            each -> each.state() == DeploymentState.STARTED ? "active" : "inactive")
        .time("created_at", DeploymentInfo::createdAt)
        .time("updated_at", DeploymentInfo::updatedAt)
        .text("created_by", DeploymentInfo::createdBy);
  }

  /** A deployment, with the last verdicts on its instances. */
  public static FieldTable<ListedDeployment> listedDeployment() {
    return deployment()
        .via(ListedDeployment::info)
        .text("state_display", ListedDeployment::stateDisplay)
        .text("deployment_status", ListedDeployment::deploymentStatus)
        .number("unavailable_instances", each -> each.health().unavailable())
        .number("drifted_instances", each -> each.health().drifted());
  }

  public static FieldTable<Label> label() {
    return new FieldTable<Label>().text("key", Label::key).text("value", Label::value);
  }

  public static FieldTable<NodeInstanceInfo> instance() {
    return new FieldTable<NodeInstanceInfo>()
        .text("id", NodeInstanceInfo::id)
        .text("node_id", NodeInstanceInfo::nodeId)
        .text("deployment_id", NodeInstanceInfo::deploymentId)
        .text("state", each -> each.state().label())
        .text("health", each -> each.health().status().label())
        .text("drift", each -> each.health().drift().label())
        .flag("is_status_check_ok", each -> !each.health().isUnavailable())
        .flag("has_configuration_drift", each -> each.health().hasDrifted())
        .optional("host_id", NodeInstanceInfo::hostId)
        .number("index", NodeInstanceInfo::index)
        .number("version", NodeInstanceInfo::version)
        .value("runtime_properties", NodeInstanceInfo::runtimeProperties)
        .value("system_properties", NodeInstanceInfo::systemProperties)
        .list("relationships", NodeInstanceInfo::relationships, relationship());
  }

  public static FieldTable<NodeInstanceInfo.Target> relationship() {
    return new FieldTable<NodeInstanceInfo.Target>()
        .text("type", NodeInstanceInfo.Target::type)
        .text("target_name", NodeInstanceInfo.Target::targetNodeId)
        .text("target_id", NodeInstanceInfo.Target::targetId);
  }

  public static FieldTable<SecretInfo> secret() {
    return new FieldTable<SecretInfo>()
        .text("key", SecretInfo::key)
        .flag("is_hidden_value", SecretInfo::hidden)
        .time("created_at", SecretInfo::createdAt)
        .time("updated_at", SecretInfo::updatedAt)
        .text("created_by", SecretInfo::createdBy);
  }

  public static FieldTable<SecretUser> secretUser() {
    return new FieldTable<SecretUser>()
        .text("deployment_id", SecretUser::deploymentId)
        .value("node_ids", each -> JsonBuilder.items(each.nodeIds(), Value::of))
        .value("stale_instance_ids", each -> JsonBuilder.items(each.staleInstanceIds(), Value::of));
  }
}
