package dev.orrery.app.cli.execution;

import picocli.CommandLine.Command;

@Command(
    name = "executions",
    description = "Start, list, show, cancel and resume runs of workflows.",
    subcommands = {
      StartExecution.class,
      ListExecutions.class,
      GetExecution.class,
      CancelExecution.class,
      ResumeExecution.class
    })
public final class ExecutionCommands {}
