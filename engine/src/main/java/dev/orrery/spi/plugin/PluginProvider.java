package dev.orrery.spi.plugin;

import com.typesafe.config.Config;
import dev.orrery.api.Refusal;
import dev.orrery.spi.workflow.WorkflowScripts;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;

/**
 * Makes plugins that need the engine's settings, or share something. List it for {@link
 * ServiceLoader}.
 */
public interface PluginProvider {
  /**
   * Called once for each engine, which closes the plugins.
   *
   * @param settings all of the engine's, from the root
   * @throws Refusal if one of them is wrong
   */
  List<Plugin> plugins(Config settings);

  /**
   * What runs its plugins' workflows in a simulation, if they are scripts. The caller closes it.
   */
  default Optional<WorkflowScripts> workflowScripts(Config settings) {
    return Optional.empty();
  }
}
