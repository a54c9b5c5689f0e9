package dev.orrery.plugins.workflow;

import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.process.JobExit;
import dev.orrery.plugins.process.JobListener;
import dev.orrery.plugins.process.LauncherPool;
import dev.orrery.plugins.process.LocalWorkspace;
import dev.orrery.plugins.process.Workspace;
import dev.orrery.spi.workflow.Workflow;
import dev.orrery.spi.workflow.WorkflowContext;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Runs a workflow's Python on this machine. */
public record WorkflowJob(LauncherPool launchers, Command command, Starter starter) {
  /**
   * A process's variables. With one seed, a set of ids or instances has the same order in every
   * run.
   */
  public static Map<String, String> variables(String ctxUrl) {
    return Map.of("CTX_SOCKET_URL", ctxUrl, "PYTHONHASHSEED", "0");
  }

  /** What is to run, by the arguments of {@code run_workflow.py}. */
  public record Program(String interpreter, List<String> arguments) {}

  /** Gets the workflow's code ready. */
  public interface Command {
    Program of(WorkflowContext context, Workspace workspace, Consumer<String> warnings)
        throws IOException, InterruptedException;

    /** As {@link Workflow#check}. */
    default void check(WorkflowContext context) {}
  }

  /** Gives a program its process, as {@link Workspace#run} does a job. */
  public interface Starter {
    JobExit run(Program program, LocalWorkspace workspace, JobListener listener)
        throws IOException, InterruptedException;
  }

  /** Runs it to its end, or until this thread is interrupted. */
  ScriptProcess.Exited run(WorkflowContext context, JobListener listener, Consumer<String> warnings)
      throws InterruptedException {
    try (LocalWorkspace workspace = launchers.workspace(context.commandEnvironment())) {
      Program program = command.of(context, workspace, warnings);
      JobExit exit = starter.run(program, workspace, listener);
      return exit.obstacle().isPresent()
          ? new ScriptProcess.Exited(
              "the script needs %s, which is not installed or not on PATH"
                  .formatted(program.interpreter()),
              true)
          : new ScriptProcess.Exited(
              "the script's process ended early, with status " + exit.status(), false);
    } catch (BadInput | IOException e) {
      return new ScriptProcess.Exited(
          "the script cannot run: " + e.getMessage(), e instanceof IOException);
    }
  }
}
