package dev.orrery.app.cli.session.progress;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.CommandFailure;
import dev.orrery.app.cli.session.InputAssignments;
import dev.orrery.app.cli.session.SuggestedCommands;
import dev.orrery.dsl.api.plan.Plan;
import dev.orrery.dsl.api.plan.WorkflowDefinition;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Ends a command whose execution did not succeed, and says how to go on. */
public record NextStepAdvice(CliSession session) {
  /** Offers to resume it; where that cannot be done, to start it again. */
  public void requireSuccess(ExecutionInfo ended) {
    requireSuccess(List.of(ended));
  }

  /** The same for several. The first that did not succeed decides the exit status. */
  public void requireSuccess(List<ExecutionInfo> ended) {
    List<ExecutionInfo> failed =
        ended.stream().filter(each -> each.status() != ExecutionStatus.TERMINATED).toList();
    if (!failed.isEmpty()) {
      throw failure(
          failed.get(0), failed.stream().map(this::report).collect(Collectors.joining("\n")));
    }
  }

  /** Offers the same command again, for one that carries on from wherever things stand. */
  public void requireSuccessOrRepeat(ExecutionInfo ended, InputAssignments assignments) {
    if (ended.status() == ExecutionStatus.TERMINATED) {
      return;
    }
    Set<String> hidden = hiddenNames(ended);
    String again = session.suggestions().sameCommand(word -> assignments.mask(word, hidden));
    if (!again.equals(session.suggestions().sameCommand(word -> word))) {
      again += "\nThe dots stand for values that are not shown.";
    }
    throw failure(ended, FailureReport.of(session, ended, again));
  }

  private String report(ExecutionInfo ended) {
    SuggestedCommands suggestions = session.suggestions();
    String next =
        switch (session.await(session.engine().executions().resumability(ended.id()))) {
          case POSSIBLE -> suggestions.command("executions", "resume", ended.id());
          case NEEDS_RESET ->
              suggestions.command("executions", "resume", ended.id(), "--reset-operations");
          case IMPOSSIBLE ->
              foundUnavailable(ended)
                  ? suggestions.command("executions", "start", "heal", "-d", ended.deploymentId())
                  : startAgain(ended);
        };
    return FailureReport.of(session, ended, next);
  }

  /** To ask again would only give the same answer. */
  private static boolean foundUnavailable(ExecutionInfo ended) {
    return ended.workflowId().equals("check_status") && !ended.failures().isEmpty();
  }

  private CommandFailure failure(ExecutionInfo ended, String report) {
    boolean byCtrlC =
        ended.status() == ExecutionStatus.CANCELLED && session.interrupts().heardCtrlC();
    return new CommandFailure(byCtrlC ? CommandFailure.INTERRUPTED : CommandFailure.FAILED, report);
  }

  /** With the same parameters, which may have kept the workflow to a few instances. */
  private String startAgain(ExecutionInfo failed) {
    List<String> words =
        new ArrayList<>(
            List.of("executions", "start", failed.workflowId(), "-d", failed.deploymentId()));
    Map<String, Value> parameters = new LinkedHashMap<>(failed.parameters().entries());
    parameters.values().removeAll(List.of(new Value.Items(List.of()), Value.none()));
    if (Sensitives.isIn(failed.parameters())) {
      words.addAll(List.of("-p", "{...}"));
    } else if (!parameters.isEmpty()) {
      String inline = new Value.Dict(parameters).display();
      words.add("-p");
      words.add(new InputAssignments(List.of(inline)).mask(inline, hiddenNames(failed)));
    }
    return session.suggestions().command(words.toArray(String[]::new));
  }

  private Set<String> hiddenNames(ExecutionInfo ended) {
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
