package dev.orrery.app.cli.execution;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.app.cli.session.Action;
import dev.orrery.app.cli.session.Assignments;
import dev.orrery.app.cli.session.CommandFailure;
import dev.orrery.app.cli.session.Session;
import dev.orrery.app.view.Views;
import dev.orrery.dsl.api.value.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "resume", description = "Finish every execution that a crash or Ctrl-C cut off.")
public final class Resume implements Action {
  @Mixin ConcurrencyOption concurrency;

  @Override
  public void run(Session session) {
    concurrency.applyTo(session);
    List<ExecutionInfo> cutOff = session.list(engine -> engine.executions().unfinished());
    List<ExecutionInfo> ended = List.of();
    if (cutOff.isEmpty()) {
      session.console().note("Nothing to resume.");
    } else {
      ended = new Runs(session).resume(cutOff);
    }
    if (session.results().json()) {
      session.results().table(ended.stream().map(Views::of).toList());
    }
    String failures =
        ended.stream()
            .filter(execution -> execution.status() == ExecutionStatus.FAILED)
            .map(execution -> FailureReport.of(session, execution, startAgain(session, execution)))
            .collect(Collectors.joining("\n"));
    if (!failures.isEmpty()) {
      throw new CommandFailure(CommandFailure.FAILED, failures);
    }
  }

  /** With the same parameters, which may have kept the workflow to a few instances. */
  private static String startAgain(Session session, ExecutionInfo failed) {
    List<String> words =
        new ArrayList<>(
            List.of("executions", "start", failed.workflowId(), "-d", failed.deploymentId()));
    Map<String, Value> parameters = new LinkedHashMap<>(failed.parameters().entries());
    parameters.values().removeIf(new Value.Items(List.of())::equals);
    if (!parameters.isEmpty()) {
      String inline = new Value.Dict(parameters).display();
      words.add("-p");
      words.add(new Assignments(List.of(inline)).mask(inline, Advice.hiddenNames(session, failed)));
    }
    return session.suggestions().command(words.toArray(String[]::new));
  }
}
