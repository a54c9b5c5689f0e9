package dev.orrery.app.cli.deployment;

import picocli.CommandLine.Command;

@Command(
    name = "deployments",
    description =
        "Create, list, show, label, schedule, update and delete deployments, and read their outputs.",
    subcommands = {
      CreateDeployment.class,
      ListDeployments.class,
      GetDeployment.class,
      UpdateDeployment.class,
      ShowRevisions.class,
      DeleteDeployment.class,
      PurgeDeployment.class,
      ScheduleCommands.class,
      LabelCommands.class,
      ShowOutputs.class,
      ShowCapabilities.class
    })
public final class DeploymentCommands {}
