package dev.orrery.app.cli.execution;

import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.Executions;
import dev.orrery.app.cli.progress.Progress;
import dev.orrery.app.cli.session.CommandFailure;
import dev.orrery.app.cli.session.Session;
import dev.orrery.app.cli.session.Suggestions;
import dev.orrery.app.view.Views;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Runs executions to their end, and shows their progress meanwhile. */
record Runs(Session session) {
  List<ExecutionInfo> unfinished(String deploymentId) {
    return session.await(executions().unfinished()).stream()
        .filter(execution -> execution.deploymentId().equals(deploymentId))
        .toList();
  }

  ExecutionInfo start(ExecutionRequest request) {
    for (ExecutionInfo cutOff : unfinished(request.deploymentId())) {
      throw inTheWay(cutOff);
    }
    try (Progress progress = new Progress(session, List.of(request.deploymentId()))) {
      return finish(List.of(session.awaitFully(executions().start(request))), progress).get(0);
    }
  }

  ExecutionInfo resume(ExecutionInfo cutOff) {
    return resume(List.of(cutOff)).get(0);
  }

  List<ExecutionInfo> resume(List<ExecutionInfo> cutOff) {
    for (ExecutionInfo each : cutOff) {
      session.console().note("Resuming " + each.workflowId() + " of " + each.deploymentId());
    }
    List<String> deployments = cutOff.stream().map(ExecutionInfo::deploymentId).distinct().toList();
    try (Progress progress = new Progress(session, deployments)) {
      return finish(cutOff, progress);
    }
  }

  /** People have seen the progress, which says it all. */
  void printIfJson(ExecutionInfo ended) {
    if (session.results().json()) {
      session.console().json(Views.of(ended));
    }
  }

  private List<ExecutionInfo> finish(List<ExecutionInfo> running, Progress progress) {
    List<CompletableFuture<ExecutionInfo>> ends =
        running.stream().map(each -> executions().drive(each.id()).toCompletableFuture()).toList();
    CompletableFuture<Void> all =
        CompletableFuture.allOf(ends.toArray(CompletableFuture<?>[]::new));
    progress.showUntil(all);
    if (!all.isDone()) {
      throw new CommandFailure(
          CommandFailure.INTERRUPTED,
          "Interrupted. What has finished is recorded. To carry on:\n  "
              + session.suggestions().command("resume"));
    }
    return ends.stream().map(session::awaitFully).toList();
  }

  private CommandFailure inTheWay(ExecutionInfo cutOff) {
    Suggestions suggestions = session.suggestions();
    return CommandFailure.because(
        "the %s of %s has not ended\nTo finish it:\n  %s\nTo give it up:\n  %s"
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
