package dev.orrery.app.cli.deployment;

import picocli.CommandLine.Command;

@Command(
    name = "node-instances",
    description = "List and show node instances.",
    subcommands = {ListInstances.class, GetInstance.class})
public final class InstanceCommands {}
