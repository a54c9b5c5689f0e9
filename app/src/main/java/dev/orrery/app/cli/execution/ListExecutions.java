package dev.orrery.app.cli.execution;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.list.Condition;
import dev.orrery.api.list.ListQuery;
import dev.orrery.api.list.ListedExecution;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.ListOptions;
import dev.orrery.rest.view.JsonViews;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "list", description = "List executions, oldest first.")
final class ListExecutions implements CliCommand {
  @Option(
      names = {"-d", "--deployment-id"},
      paramLabel = "ID",
      description = "The deployment (default: all).")
  Optional<String> deployment = Optional.empty();

  @Mixin ListOptions options;

  private List<ExecutionInfo> page(CliSession session) {
    // An id that does not exist is refused, as it is without these options.
    deployment.ifPresent(id -> session.await(session.engine().deployments().get(id)));
    ListQuery query =
        options
            .query("created_at")
            .and(Condition.is("kind", ListedExecution.Kind.REAL.label()))
            .and(deployment.map(id -> Condition.is("deployment_id", id)).stream().toList());
    return ListOptions.fetch(session, lists -> lists.executions(query)).stream()
        .map(
            each ->
                each.abridged() && session.results().json()
                    ? session.await(session.engine().executions().get(each.execution().id()))
                    : each.execution())
        .toList();
  }

  @Override
  public void run(CliSession session) {
    List<ExecutionInfo> executions =
        options.narrow()
            ? page(session)
            : deployment.isPresent()
                ? session.await(session.engine().executions().list(deployment.get()))
                : session.list(engine -> engine.executions().list());

    String[] columns = {"id", "workflow_id", "deployment_id", "status", "created_at", "ended_at"};
    session.results().table(executions, JsonViews.execution()::of, columns);
  }
}
