package dev.orrery.app.cli;

import dev.orrery.app.cli.audit.AuditCommands;
import dev.orrery.app.cli.blueprint.BlueprintCommands;
import dev.orrery.app.cli.blueprint.ShowGraph;
import dev.orrery.app.cli.blueprint.ShowPlan;
import dev.orrery.app.cli.blueprint.Validate;
import dev.orrery.app.cli.deployment.DeploymentCommands;
import dev.orrery.app.cli.deployment.InstanceCommands;
import dev.orrery.app.cli.execution.EventCommands;
import dev.orrery.app.cli.execution.ExecutionCommands;
import dev.orrery.app.cli.execution.Install;
import dev.orrery.app.cli.execution.Resume;
import dev.orrery.app.cli.execution.Uninstall;
import dev.orrery.app.cli.plugin.PluginCommands;
import dev.orrery.app.cli.secret.SecretCommands;
import dev.orrery.app.cli.server.BackUp;
import dev.orrery.app.cli.server.ClusterCommands;
import dev.orrery.app.cli.server.Restore;
import dev.orrery.app.cli.server.Serve;
import dev.orrery.app.cli.server.UserCommands;
import dev.orrery.app.cli.session.GlobalOptions;
import dev.orrery.app.cli.simulation.Simulate;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;

/** The top-level commands. */
final class Commands {
  private static final List<Map.Entry<String, Class<?>>> ALL =
      List.of(
          Map.entry("install", Install.class),
          Map.entry("uninstall", Uninstall.class),
          Map.entry("resume", Resume.class),
          Map.entry("simulate", Simulate.class),
          Map.entry("validate", Validate.class),
          Map.entry("plan", ShowPlan.class),
          Map.entry("graph", ShowGraph.class),
          Map.entry("blueprints", BlueprintCommands.class),
          Map.entry("deployments", DeploymentCommands.class),
          Map.entry("executions", ExecutionCommands.class),
          Map.entry("node-instances", InstanceCommands.class),
          Map.entry("events", EventCommands.class),
          Map.entry("secrets", SecretCommands.class),
          Map.entry("plugins", PluginCommands.class),
          Map.entry("audit", AuditCommands.class),
          Map.entry("serve", Serve.class),
          Map.entry("users", UserCommands.class),
          Map.entry("cluster", ClusterCommands.class),
          Map.entry("backup", BackUp.class),
          Map.entry("restore", Restore.class),
          Map.entry("completion", Completion.class));

  private Commands() {}

  /** Reflecting on every command would slow each start, so the parser knows only those typed. */
  static CommandLine parser(GlobalOptions options, List<String> arguments) {
    var typed = ALL.stream().filter(command -> arguments.contains(command.getKey())).toList();
    CommandLine parser = new CommandLine(options);
    for (Map.Entry<String, Class<?>> command : typed.isEmpty() ? ALL : typed) {
      parser.addSubcommand(command.getKey(), command.getValue());
    }
    return parser
        .setExpandAtFiles(false)
        .setOverwrittenOptionsAllowed(true)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setUsageHelpLongOptionsMaxWidth(32)
        .setUsageHelpWidth(100);
  }
}
