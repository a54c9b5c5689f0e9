package dev.orrery.plugins.workflow;

import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.process.JobExit;
import dev.orrery.plugins.process.JobListener;
import dev.orrery.plugins.process.LauncherPool;
import dev.orrery.plugins.process.ProcessJob;
import dev.orrery.plugins.process.Workspace;
import dev.orrery.spi.workflow.Workflow;
import dev.orrery.spi.workflow.WorkflowContext;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs a workflow's Python on this machine. */
public record WorkflowJob(LauncherPool launchers, Command command) {
  /** Gives the words that run it, the interpreter first. */
  public interface Command {
    List<String> of(WorkflowContext context, Workspace workspace)
        throws IOException, InterruptedException;

    /** As {@link Workflow#check}. */
    default void check(WorkflowContext context) {}
  }

  /**
   * Runs it to its end, or until this thread is interrupted.
   *
   * @return the execution's error, should the script not have said how it ended
   */
  String run(WorkflowContext context, JobListener listener) throws InterruptedException {
    try (Workspace workspace = launchers.workspace(context.commandEnvironment())) {
      List<String> words = command.of(context, workspace);
      ProcessJob job =
          ProcessJob.of(words)
              // With one seed, a set of ids or instances has the same order in every run.
              .with(Map.of("CTX_SOCKET_URL", workspace.ctxUrl(), "PYTHONHASHSEED", "0"))
              .needing(Optional.of(words.get(0)));
      JobExit exit = workspace.run(job, listener);
      return exit.obstacle().isPresent()
          ? "the script needs %s, which is not installed or not on PATH".formatted(words.get(0))
          : "the script's process ended early, with status " + exit.status();
    } catch (BadInput | IOException e) {
      return "the script cannot run: " + e.getMessage();
    }
  }
}
