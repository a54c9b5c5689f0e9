package dev.orrery.app.cli.execution;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.Executions;
import dev.orrery.app.cli.options.ConcurrencyOption;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "resume",
    description = "Run the rest of an execution that failed, was cancelled or was cut off.")
final class ResumeExecution implements CliCommand {
  @Parameters(paramLabel = "EXECUTION", description = "The execution's id.")
  String id;

  @Option(
      names = "--reset-operations",
      description = "Also run again the operations that a kill cut off.")
  boolean reset;

  @Mixin ConcurrencyOption concurrency;

  @Override
  public void run(CliSession session) {
    concurrency.applyTo(session);
    Executions executions = session.engine().executions();
    String deployment = session.await(executions.get(id)).deploymentId();
    ExecutionFollower runs = new ExecutionFollower(session);
    ExecutionInfo ended = runs.run(deployment, () -> executions.resume(id, reset, session.user()));
    runs.printIfJson(ended);
    new NextStepAdvice(session).requireSuccess(ended);
  }
}
