package dev.orrery.engine.workflow;

import java.util.Optional;

/**
 * What a workflow's id stood for when it was asked for.
 *
 * @param name of a registered workflow, or of the plugin's task
 */
public record WorkflowImplementation(Optional<String> plugin, String name) {
  public boolean isBuiltIn(String builtIn) {
    return plugin.isEmpty() && name.equals(builtIn);
  }
}
