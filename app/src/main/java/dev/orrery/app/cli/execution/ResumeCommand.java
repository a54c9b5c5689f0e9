package dev.orrery.app.cli.execution;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.app.cli.options.ConcurrencyOption;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.view.JsonViews;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "resume",
    description = "Finish every execution that a crash cut off or left queued.")
public final class ResumeCommand implements CliCommand {
  @Mixin ConcurrencyOption concurrency;

  @Override
  public void run(CliSession session) {
    concurrency.applyTo(session);
    List<ExecutionInfo> cutOff = session.list(engine -> engine.executions().unfinished());
    List<ExecutionInfo> ended = List.of();
    if (cutOff.isEmpty()) {
      session.terminal().note("Nothing to resume.");
    } else {
      ended = new ExecutionFollower(session).resume(cutOff);
    }
    if (session.hasData()) {
      session.await(session.engine().executions().catchUp());
    }
    if (session.results().json()) {
      session.results().table(ended.stream().map(JsonViews.execution()::of).toList());
    }
    // One that was being cancelled before this command has ended as it was meant to.
    List<ExecutionInfo> unwell =
        ended.stream()
            .filter(
                each ->
                    each.status() == ExecutionStatus.FAILED
                        || (each.status() == ExecutionStatus.CANCELLED
                            && session.interrupts().heardCtrlC()))
            .toList();
    if (!unwell.isEmpty()) {
      NextStepAdvice advice = new NextStepAdvice(session);
      throw advice.failure(
          unwell.get(0), unwell.stream().map(advice::report).collect(Collectors.joining("\n")));
    }
  }
}
