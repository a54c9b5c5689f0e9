package dev.orrery.app.cli.execution;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.Executions;
import dev.orrery.app.cli.session.Action;
import dev.orrery.app.cli.session.Session;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "resume",
    description = "Run the rest of an execution that failed, was cancelled or was cut off.")
final class ResumeExecution implements Action {
  @Parameters(paramLabel = "EXECUTION", description = "The execution's id.")
  String id;

  @Option(
      names = "--reset-operations",
      description = "Also run again the operations that a kill cut off.")
  boolean reset;

  @Mixin ConcurrencyOption concurrency;

  @Override
  public void run(Session session) {
    concurrency.applyTo(session);
    Executions executions = session.engine().executions();
    String deployment = session.await(executions.get(id)).deploymentId();
    Runs runs = new Runs(session);
    ExecutionInfo ended = runs.run(deployment, () -> executions.resume(id, reset, session.user()));
    runs.printIfJson(ended);
    new Advice(session).requireSuccess(ended);
  }
}
