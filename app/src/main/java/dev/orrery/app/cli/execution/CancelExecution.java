package dev.orrery.app.cli.execution;

import dev.orrery.api.Cancellation;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.Executions;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.rest.view.JsonViews;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "cancel", description = "End an execution without running the rest of it.")
final class CancelExecution implements CliCommand {
  @Parameters(paramLabel = "EXECUTION", description = "The execution's id.")
  String id;

  @Option(
      names = {"-f", "--force"},
      description = "Do not wait for a custom workflow's own code.")
  boolean force;

  @Option(names = "--kill", description = "End running operations too, without waiting for them.")
  boolean kill;

  @Override
  public void run(CliSession session) {
    Cancellation gentler = force ? Cancellation.FORCE : Cancellation.CANCEL;
    Executions executions = session.engine().executions();
    session.await(executions.cancel(id, kill ? Cancellation.KILL : gentler, session.user()));
    ExecutionInfo ended = session.await(executions.drive(id));
    session
        .results()
        .changed(
            "Execution " + id + " is " + ended.status().label(), JsonViews.execution().of(ended));
  }
}
