package dev.orrery.engine.workflow.registry;

import dev.orrery.engine.workflow.health.CheckWorkflow;
import dev.orrery.engine.workflow.health.Heal;
import dev.orrery.engine.workflow.install.Install;
import dev.orrery.engine.workflow.install.Reinstall;
import dev.orrery.engine.workflow.install.Rollback;
import dev.orrery.engine.workflow.install.Uninstall;
import dev.orrery.engine.workflow.operate.EditInstance;
import dev.orrery.engine.workflow.operate.ExecuteOperation;
import dev.orrery.engine.workflow.operate.LifecycleOperations;
import dev.orrery.engine.workflow.scale.Scale;
import dev.orrery.engine.workflow.update.Update;
import dev.orrery.spi.workflow.Workflow;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The workflows that every engine has. */
final class BuiltInWorkflows {
  private static final String TASK_PREFIX = "cloudify.plugins.workflows.";

  /** Cloudify's functions that are not named as their workflows are. */
  private static final Map<String, String> RENAMED =
      Map.of("scale_entity", "scale", "auto_heal_reinstall_node_subgraph", "heal");

  private BuiltInWorkflows() {}

  static List<Workflow> all() {
    return List.of(
        new Install(),
        new Uninstall(),
        new Reinstall(),
        new Rollback(),
        new ExecuteOperation(),
        LifecycleOperations.named("start"),
        LifecycleOperations.named("stop"),
        LifecycleOperations.named("pull"),
        LifecycleOperations.restart(),
        CheckWorkflow.ofStatus(),
        CheckWorkflow.ofDrift(),
        new Heal(),
        new Scale(),
        new Update(),
        new RefreshProxies(),
        new EditInstance());
  }

  /** The name of the workflow that a blueprint means, if it maps one of Cloudify's own. */
  static Optional<String> nameFor(String task) {
    return Optional.of(task)
        .filter(any -> task.startsWith(TASK_PREFIX))
        .map(any -> task.substring(TASK_PREFIX.length()))
        .map(function -> RENAMED.getOrDefault(function, function));
  }
}
