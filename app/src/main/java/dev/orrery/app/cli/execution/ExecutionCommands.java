package dev.orrery.app.cli.execution;

import picocli.CommandLine.Command;

@Command(
    name = "executions",
    description = "Start, list, show and cancel runs of workflows.",
    subcommands = {
      StartExecution.class,
      ListExecutions.class,
      GetExecution.class,
      CancelExecution.class
    })
public final class ExecutionCommands {}
