package dev.orrery.plugins.standard;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigException;
import com.typesafe.config.ConfigFactory;
import dev.orrery.api.Refusal;
import dev.orrery.plugins.ctx.ResourceReader;
import dev.orrery.plugins.fabric.FabricPlugin;
import dev.orrery.plugins.machine.Machines;
import dev.orrery.plugins.openstack.OpenStackPlugin;
import dev.orrery.plugins.process.LauncherPool;
import dev.orrery.plugins.python.PythonPlugins;
import dev.orrery.plugins.python.VirtualEnvironments;
import dev.orrery.plugins.script.ScriptPlugin;
import dev.orrery.plugins.ssh.RemoteHosts;
import dev.orrery.plugins.tosca.ImplementationPlugin;
import dev.orrery.spi.plugin.OwnCredentials;
import dev.orrery.spi.plugin.Plugin;
import dev.orrery.spi.plugin.PluginProvider;
import dev.orrery.spi.workflow.WorkflowScripts;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Scripts, fabric, Python plugins, TOSCA, OpenStack, and stand-ins for Cloudify's agents and
 * monitoring.
 */
public final class StandardPlugins implements PluginProvider {
  private static final List<String> AGENT_INSTALLERS =
      List.of(
          "agent",
          "agent_installer",
          "plugin_installer",
          "windows_agent_installer",
          "windows_plugin_installer");

  @Override
  public List<Plugin> plugins(Config given) {
    return plugins(given, usualTemporary());
  }

  /** The same, with another folder for this machine's workspaces. */
  public static List<Plugin> plugins(Config given, Path temporary) {
    Config settings = withDefaults(given);
    try {
      LauncherPool launchers = launchersIn(temporary, settings);
      Machines machines = new Machines(launchers, new RemoteHosts(settings), new ResourceReader());
      VirtualEnvironments environments = new VirtualEnvironments(settings);
      List<Plugin> all = new ArrayList<>();
      all.add(new ScriptPlugin(machines));
      all.add(new FabricPlugin(machines, environments));
      all.add(new PythonPlugins(machines, environments, settings));
      all.add(new ImplementationPlugin(machines, settings));
      all.add(new OpenStackPlugin(settings, machines.resources()));
      String skipped = "Orrery has no monitoring, so the diamond plugin's operations are skipped";
      all.add(new IdlePlugin("diamond", Optional.of(skipped)));
      AGENT_INSTALLERS.forEach(name -> all.add(new IdlePlugin(name, Optional.empty())));
      return all;
    } catch (ConfigException e) {
      throw wrong(e);
    }
  }

  @Override
  public Optional<WorkflowScripts> workflowScripts(Config given) {
    Config settings = withDefaults(given);
    try {
      return Optional.of(new PythonScripts(launchersIn(usualTemporary(), settings), settings));
    } catch (ConfigException e) {
      throw wrong(e);
    }
  }

  private static Path usualTemporary() {
    return Path.of(System.getProperty("java.io.tmpdir"));
  }

  private static Config withDefaults(Config given) {
    return given.withFallback(
        ConfigFactory.parseResources(
            StandardPlugins.class.getClassLoader(), "orrery-plugins.conf"));
  }

  private static LauncherPool launchersIn(Path temporary, Config settings) {
    return new LauncherPool(
        temporary, settings.getString("orrery.python.program"), new OwnCredentials(settings));
  }

  private static Refusal wrong(ConfigException e) {
    return new Refusal(Refusal.Reason.INVALID, "a setting is wrong: " + e.getMessage(), e);
  }
}
