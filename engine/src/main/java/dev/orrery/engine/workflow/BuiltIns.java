package dev.orrery.engine.workflow;

import dev.orrery.spi.workflow.Workflow;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The workflows that every engine has. */
final class BuiltIns {
  private static final String TASK_PREFIX = "cloudify.plugins.workflows.";

  /** Cloudify's functions that are not named as their workflows are. */
  private static final Map<String, String> RENAMED =
      Map.of("scale_entity", "scale", "auto_heal_reinstall_node_subgraph", "heal");

  private BuiltIns() {}

  static List<Workflow> all() {
    List<Workflow> all = new ArrayList<>();
    all.add(new Install());
    all.add(new Uninstall());
    return all;
  }

  /** The name of the workflow that a blueprint means, if it maps one of Cloudify's own. */
  static Optional<String> nameFor(String task) {
    return Optional.of(task)
        .filter(any -> task.startsWith(TASK_PREFIX))
        .map(any -> task.substring(TASK_PREFIX.length()))
        .map(function -> RENAMED.getOrDefault(function, function));
  }
}
