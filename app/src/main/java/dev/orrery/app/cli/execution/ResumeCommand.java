package dev.orrery.app.cli.execution;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.app.cli.options.ConcurrencyOption;
import dev.orrery.app.cli.session.CliCommand;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.progress.ExecutionFollower;
import dev.orrery.app.cli.session.progress.NextStepAdvice;
import dev.orrery.rest.view.JsonViews;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "resume",
    description = "Finish every execution that a crash interrupted or left queued.")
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
      session.results().table(ended, JsonViews.execution()::of);
    }
    // One that was being cancelled before this command has ended as it was meant to.
    if (!session.interrupts().heardCtrlC()) {
      ended = ended.stream().filter(each -> each.status() != ExecutionStatus.CANCELLED).toList();
    }
    new NextStepAdvice(session).requireSuccess(ended);
  }
}
