package dev.orrery.app.cli.execution;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.app.cli.session.Action;
import dev.orrery.app.cli.session.CommandFailure;
import dev.orrery.app.cli.session.Session;
import dev.orrery.app.view.Views;
import java.util.List;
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

  private static String startAgain(Session session, ExecutionInfo failed) {
    return session
        .suggestions()
        .command("executions", "start", failed.workflowId(), "-d", failed.deploymentId());
  }
}
