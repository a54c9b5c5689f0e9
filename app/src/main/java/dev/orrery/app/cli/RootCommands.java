package dev.orrery.app.cli;

import dev.orrery.app.cli.audit.AuditCommands;
import dev.orrery.app.cli.blueprint.BlueprintCommands;
import dev.orrery.app.cli.blueprint.ShowGraph;
import dev.orrery.app.cli.blueprint.ShowPlan;
import dev.orrery.app.cli.blueprint.ValidateBlueprint;
import dev.orrery.app.cli.deployment.DeploymentCommands;
import dev.orrery.app.cli.deployment.InstanceCommands;
import dev.orrery.app.cli.execution.EventCommands;
import dev.orrery.app.cli.execution.ExecutionCommands;
import dev.orrery.app.cli.execution.ResumeCommand;
import dev.orrery.app.cli.plugin.ExtensionCommands;
import dev.orrery.app.cli.plugin.PluginCommands;
import dev.orrery.app.cli.secret.SecretCommands;
import dev.orrery.app.cli.server.BackupCommand;
import dev.orrery.app.cli.server.ClusterCommands;
import dev.orrery.app.cli.server.RestoreCommand;
import dev.orrery.app.cli.server.ServeCommand;
import dev.orrery.app.cli.server.UserCommands;
import dev.orrery.app.cli.session.GlobalOptions;
import dev.orrery.app.cli.simulation.SimulateCommand;
import dev.orrery.app.cli.simulation.TestCommand;
import dev.orrery.app.cli.webhook.WebhookCommands;
import java.util.List;
import java.util.Map;
import picocli.CommandLine;

/** The top-level commands. */
final class RootCommands {
  private static final List<Map.Entry<String, Class<?>>> ALL =
      List.of(
          Map.entry("install", InstallCommand.class),
          Map.entry("uninstall", UninstallCommand.class),
          Map.entry("resume", ResumeCommand.class),
          Map.entry("simulate", SimulateCommand.class),
          Map.entry("test", TestCommand.class),
          Map.entry("validate", ValidateBlueprint.class),
          Map.entry("plan", ShowPlan.class),
          Map.entry("graph", ShowGraph.class),
          Map.entry("blueprints", BlueprintCommands.class),
          Map.entry("deployments", DeploymentCommands.class),
          Map.entry("executions", ExecutionCommands.class),
          Map.entry("node-instances", InstanceCommands.class),
          Map.entry("events", EventCommands.class),
          Map.entry("secrets", SecretCommands.class),
          Map.entry("plugins", PluginCommands.class),
          Map.entry("extensions", ExtensionCommands.class),
          Map.entry("webhooks", WebhookCommands.class),
          Map.entry("audit", AuditCommands.class),
          Map.entry("serve", ServeCommand.class),
          Map.entry("users", UserCommands.class),
          Map.entry("cluster", ClusterCommands.class),
          Map.entry("backup", BackupCommand.class),
          Map.entry("restore", RestoreCommand.class),
          Map.entry("completion", ShellCompletion.class));

  private RootCommands() {}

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
