package dev.orrery.app.cli.execution;

import picocli.CommandLine.Command;

@Command(
    name = "events",
    description = "List what happened in a deployment, or follow the whole store.",
    subcommands = {ListEvents.class, FollowEvents.class})
public final class EventCommands {}
