package dev.orrery.spi.plugin;

import com.typesafe.config.Config;
import dev.orrery.api.Refusal;
import java.util.List;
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
}
