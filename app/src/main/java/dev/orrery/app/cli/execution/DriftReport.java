package dev.orrery.app.cli.execution;

import dev.orrery.api.Deployments;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.NodeInstanceInfo;
import dev.orrery.api.list.Condition;
import dev.orrery.api.list.ListFields;
import dev.orrery.api.list.ListQuery;
import dev.orrery.api.list.ListedExecution;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.CommandFailure;
import dev.orrery.app.cli.session.progress.NextStepAdvice;
import dev.orrery.dsl.api.value.Value;
import java.util.List;
import java.util.Optional;

/** Ends a {@code check_drift} that has succeeded with an exit status that says what is left. */
record DriftReport(CliSession session) {
  private static final int MOST_NAMED = 10;

  void requireNoDrift(ExecutionInfo check) {
    String id = check.deploymentId();
    boolean mends = check.parameters().get("mend").filter(Value::truthy).isPresent();
    if (mends) {
      new NextStepAdvice(session).requireSuccess(followUpsOf(check));
    }
    Deployments deployments = session.engine().deployments();
    if (session.await(deployments.health(id)).drifted() == 0) {
      return;
    }
    List<String> drifted =
        session.await(deployments.instances(id)).stream()
            .filter(each -> each.health().hasDrifted())
            .map(NodeInstanceInfo::id)
            .toList();
    int more = drifted.size() - MOST_NAMED;
    throw new CommandFailure(
        CommandFailure.DRIFTED,
        "%s has drifted: %s%s\nTo see how:\n  %s\nTo mend it:\n  %s"
            .formatted(
                id,
                String.join(", ", drifted.stream().limit(MOST_NAMED).toList()),
                more > 0 ? " and %d more".formatted(more) : "",
                session
                    .suggestions()
                    .command(
                        "node-instances",
                        "get",
                        drifted.stream().findFirst().orElse("INSTANCE"),
                        "-d",
                        id),
                session.suggestions().command("deployments", "update", id)));
  }

  /** The update that mends the drift, and the check after it, once they have ended. */
  private List<ExecutionInfo> followUpsOf(ExecutionInfo check) {
    ListQuery since =
        ListQuery.where(
            Condition.is("deployment_id", check.deploymentId()),
            Condition.of(
                "created_at", Condition.Operator.AT_LEAST, ListFields.textOf(check.createdAt())));
    return session.await(session.engine().lists().executions(since)).items().stream()
        .map(ListedExecution::execution)
        .filter(each -> each.causedBy().equals(Optional.of(check.id())))
        .map(each -> session.await(session.engine().executions().drive(each.id())))
        .toList();
  }
}
