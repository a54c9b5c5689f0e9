package dev.orrery.app.cli.execution;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.rest.view.JsonViews;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "list", description = "List executions, oldest first.")
final class ListExecutions implements CliCommand {
  @Option(
      names = {"-d", "--deployment-id"},
      paramLabel = "ID",
      description = "The deployment (default: all).")
  Optional<String> deployment = Optional.empty();

  @Override
  public void run(CliSession session) {
    List<ExecutionInfo> executions =
        deployment.isPresent()
            ? session.await(session.engine().executions().list(deployment.get()))
            : session.list(engine -> engine.executions().list());

    String[] columns = {"id", "workflow_id", "deployment_id", "status", "created_at", "ended_at"};
    session.results().table(executions, JsonViews.execution()::of, columns);
  }
}
