package dev.orrery.app.cli.execution;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.Executions;
import dev.orrery.app.cli.options.ConcurrencyOption;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.progress.ExecutionFollower;
import dev.orrery.app.cli.session.progress.NextStepAdvice;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "resume",
    description = "Run the rest of an execution that failed, was cancelled or was interrupted.")
final class ResumeExecution implements CliCommand {
  @Parameters(paramLabel = "EXECUTION", description = "The execution's id.")
  String id;

  @Option(
      names = "--reset-operations",
      description = "Also run again the operations that a kill interrupted.")
  boolean reset;

  @Mixin ConcurrencyOption concurrency;

  @Override
  public void run(CliSession session) {
    concurrency.applyTo(session);
    Executions executions = session.engine().executions();
    String deployment = session.await(executions.get(id)).deploymentId();
    ExecutionFollower follower = new ExecutionFollower(session);
    ExecutionInfo ended =
        follower.run(deployment, () -> executions.resume(id, reset, session.user()));
    follower.printIfJson(ended);
    new NextStepAdvice(session).requireSuccess(ended);
  }
}
