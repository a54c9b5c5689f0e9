package dev.orrery.app.cli.session.progress;


import dev.orrery.api.Cancellation;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.Executions;
import dev.orrery.api.Refusal;
import dev.orrery.app.cli.session.CliSession;
import dev.orrery.app.cli.session.CommandFailure;
import dev.orrery.app.cli.session.InterruptHandler;
import dev.orrery.app.cli.session.SuggestedCommands;
import dev.orrery.rest.view.JsonViews;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;

/** Runs executions to their end, and shows their progress meanwhile. */
public record ExecutionFollower(CliSession session) {
  public List<ExecutionInfo> unfinished(String deploymentId) {
    return session.await(executions().unfinished()).stream()
        .filter(execution -> execution.deploymentId().equals(deploymentId))
        .toList();
  }

  public ExecutionInfo start(ExecutionRequest request) {
    return run(request.deploymentId(), () -> executions().start(request));
  }

  /** Makes a request, and says how to go on if an unfinished execution is why it is refused. */
  public <T> T unlessBusy(String deploymentId, Supplier<T> request) {
    try {
      return request.get();
    } catch (Refusal e) {
      if (e.reason() != Refusal.Reason.BUSY) {
        throw e;
      }
      // Of several, the engine names the one that is in the way.
      throw unfinished(deploymentId).stream()
          .filter(open -> String.valueOf(e.getMessage()).contains(open.id()))
          .findFirst()
          .<RuntimeException>map(this::blockedBy)
          .orElse(e);
    }
  }

  /** Follows the execution that a call starts or resumes. */
  public ExecutionInfo run(String deploymentId, Supplier<CompletionStage<ExecutionInfo>> call) {
    return finish(
            List.of(deploymentId),
            () -> List.of(unlessBusy(deploymentId, () -> session.awaitFully(call.get()))))
        .get(0);
  }

  public ExecutionInfo resume(ExecutionInfo cutOff) {
    return resume(List.of(cutOff)).get(0);
  }

  public List<ExecutionInfo> resume(List<ExecutionInfo> cutOff) {
    for (ExecutionInfo each : cutOff) {
      String doing = session.isRunElsewhere(each) ? "Waiting for the running " : "Resuming ";
      session.terminal().note(doing + each.workflowId() + " of " + each.deploymentId());
    }
    return finish(
        cutOff.stream().map(ExecutionInfo::deploymentId).distinct().toList(), () -> cutOff);
  }

  /** People have seen the progress, which says it all. */
  public void printIfJson(ExecutionInfo ended) {
    if (session.results().json()) {
      session.terminal().json(JsonViews.execution().of(ended));
    }
  }

  private List<ExecutionInfo> finish(
      List<String> deployments, Supplier<List<ExecutionInfo>> begin) {
    try (ProgressDisplay progress = new ProgressDisplay(session, deployments);
        InterruptHandler.Presses presses = session.interrupts().countCtrlC()) {
      List<ExecutionInfo> running = begin.get();
      List<CompletableFuture<ExecutionInfo>> ends =
          running.stream()
              .map(each -> executions().drive(each.id()).toCompletableFuture())
              .toList();
      CompletableFuture<Void> all =
          CompletableFuture.allOf(ends.toArray(CompletableFuture<?>[]::new));
      for (int handled = 0; !all.isDone(); ) {
        int known = handled;
        progress.showUntil(all, () -> presses.count() > known);
        handled = presses.count();
        if (all.isDone()) {
          break;
        }
        if (session.isInterrupted() || handled > 2) {
          throw interrupted(deployments);
        }
        cancel(running, handled == 1 ? Cancellation.CANCEL : Cancellation.KILL);
      }
      List<ExecutionInfo> ended = ends.stream().map(session::awaitFully).toList();
      CompletableFuture<Void> effects =
          CompletableFuture.allOf(
              deployments.stream()
                  .map(id -> executions().whenSettled(id).toCompletableFuture())
                  .toArray(CompletableFuture<?>[]::new));
      int before = presses.count();
      progress.showUntil(effects, () -> presses.count() > before);
      if (!effects.isDone()) {
        throw interrupted(deployments);
      }
      return ended;
    }
  }

  private CommandFailure interrupted(List<String> deployments) {
    if (session.isRemote()) {
      return new CommandFailure(
          CommandFailure.INTERRUPTED,
          "Interrupted. The engine is in another process, and goes on. To follow it:\n  "
              + following(deployments.get(0)));
    }
    return new CommandFailure(
        CommandFailure.INTERRUPTED,
        "Interrupted. What has finished is recorded. To carry on:\n  "
            + session.suggestions().command("resume"));
  }

  private void cancel(List<ExecutionInfo> running, Cancellation how) {
    session
        .terminal()
        .note(
            how == Cancellation.KILL
                ? "Killing the running operations."
                : "Cancelling: running operations are left to end. Press Ctrl-C again to kill them.");
    for (ExecutionInfo each : running) {
      // One that has ended meanwhile is refused, which is as good.
      var unused = executions().cancel(each.id(), how, session.user());
    }
  }

  private String following(String deploymentId) {
    return session.suggestions().command("events", "list", "-d", deploymentId, "--follow");
  }

  private CommandFailure blockedBy(ExecutionInfo cutOff) {
    SuggestedCommands suggestions = session.suggestions();
    if (session.isRunElsewhere(cutOff)) {
      return CommandFailure.because(
          "the %s of %s is running, and a deployment runs one execution at a time\nTo wait for its end:\n  %s\nTo cancel it:\n  %s"
              .formatted(
                  cutOff.workflowId(),
                  cutOff.deploymentId(),
                  suggestions.command("events", "list", "-e", cutOff.id(), "--follow"),
                  suggestions.command("executions", "cancel", cutOff.id())));
    }
    return CommandFailure.because(
        "the %s of %s has not ended, and a deployment runs one execution at a time\nTo finish it:\n  %s\nTo give it up:\n  %s"
            .formatted(
                cutOff.workflowId(),
                cutOff.deploymentId(),
                suggestions.command("resume"),
                suggestions.command("executions", "cancel", cutOff.id())));
  }

  private Executions executions() {
    return session.engine().executions();
  }
}
