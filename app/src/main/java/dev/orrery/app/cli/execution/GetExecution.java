package dev.orrery.app.cli.execution;

import dev.orrery.app.cli.session.Action;
import dev.orrery.app.cli.session.Session;
import dev.orrery.app.view.Views;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "get", description = "Show an execution.")
final class GetExecution implements Action {
  @Parameters(paramLabel = "EXECUTION", description = "The execution's id.")
  String id;

  @Override
  public void run(Session session) {
    session.results().object(Views.of(session.await(session.engine().executions().get(id))));
  }
}
