package dev.orrery.app.cli.execution;

import picocli.CommandLine.Command;

@Command(
    name = "events",
    description = "List what happened in a deployment.",
    subcommands = ListEvents.class)
public final class EventCommands {}
