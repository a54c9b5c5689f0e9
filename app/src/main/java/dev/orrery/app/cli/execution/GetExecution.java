package dev.orrery.app.cli.execution;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.rest.view.JsonViews;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "get", description = "Show an execution.")
final class GetExecution implements CliCommand {
  @Parameters(paramLabel = "EXECUTION", description = "The execution's id.")
  String id;

  @Override
  public void run(CliSession session) {
    ExecutionInfo execution = session.await(session.engine().executions().get(id));
    session.results().object(JsonViews.execution().of(execution));
  }
}
