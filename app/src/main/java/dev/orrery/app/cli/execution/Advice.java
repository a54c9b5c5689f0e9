package dev.orrery.app.cli.execution;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.app.cli.session.Assignments;
import dev.orrery.app.cli.session.CommandFailure;
import dev.orrery.app.cli.session.Session;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.WorkflowDefinition;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Ends a command whose execution did not succeed, and offers the same command again. */
record Advice(Session session, Assignments assignments) {
  void requireSuccess(ExecutionInfo ended) {
    if (ended.status() == ExecutionStatus.TERMINATED) {
      return;
    }
    Set<String> hidden = hiddenNames(session, ended);
    String again = session.suggestions().sameCommand(word -> assignments.mask(word, hidden));
    if (!again.equals(session.suggestions().sameCommand(word -> word))) {
      again += "\nThe dots stand for values that are not shown.";
    }
    throw new CommandFailure(CommandFailure.FAILED, FailureReport.of(session, ended, again));
  }

  static Set<String> hiddenNames(Session session, ExecutionInfo ended) {
    Plan plan = session.await(session.engine().deployments().topology(ended.deploymentId())).plan();
    return Stream.concat(
            Stream.of(plan.inputs()),
            plan.workflows().values().stream().map(WorkflowDefinition::parameters))
        .flatMap(declared -> declared.entrySet().stream())
        .filter(parameter -> parameter.getValue().hidden())
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }
}
