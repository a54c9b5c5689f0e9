package dev.orrery.plugins.machine;

import dev.orrery.api.LogLevel;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.ctx.CtxObject;
import dev.orrery.plugins.ctx.CtxReply;
import dev.orrery.plugins.ctx.MachineFolders;
import dev.orrery.plugins.ctx.ResourceReader;
import dev.orrery.plugins.process.InputVariables;
import dev.orrery.plugins.process.JobExit;
import dev.orrery.plugins.process.JobListener;
import dev.orrery.plugins.process.LocalWorkspace;
import dev.orrery.plugins.process.ProcessJob;
import dev.orrery.plugins.process.Workspace;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;

/** Runs one attempt's processes in a workspace, with their log and their {@code ctx}. */
public final class AttemptProcesses implements JobListener {
  private final Invocation invocation;
  private final Workspace workspace;
  private final CtxObject ctx;
  private final Set<LogLevel> muted;

  /**
   * @param muted standard output is logged as {@code INFO}, and standard error as {@code WARNING}
   */
  public AttemptProcesses(
      Invocation invocation,
      Workspace workspace,
      ResourceReader resources,
      Set<LogLevel> muted,
      Map<String, CtxObject.Action> more) {
    this.invocation = invocation;
    this.workspace = workspace;
    this.muted = muted;
    this.ctx =
        new CtxObject(
            invocation,
            resources,
            new MachineFolders() {
              @Override
              public String forDownload() throws IOException, InterruptedException {
                return workspace.newDownloadFolder();
              }

              @Override
              public Optional<String> forBlueprint(String id) throws IOException {
                return workspace instanceof LocalWorkspace
                    ? Optional.of(invocation.blueprintFolder(id).toString())
                    : Optional.empty();
              }

              @Override
              public String forDeployment() throws IOException, InterruptedException {
                return workspace.workFolder(invocation);
              }
            },
            more);
  }

  /** A job with the {@code ctx} command on its path. */
  public ProcessJob job(List<String> command, Value.Dict variables, boolean hasCtx)
      throws IOException, InterruptedException {
    Value url = Value.of(hasCtx ? workspace.ctxUrl() : "");
    Value.Dict all = AgentConfig.environmentFor(invocation).withAll(variables);
    return ProcessJob.of(command)
        .with(InputVariables.of(all.with("CTX_SOCKET_URL", url), invocation))
        .firstOnPath(ctxFolderIn(workspace));
  }

  /** The folder that has the {@code ctx} command. */
  public static String ctxFolderIn(Workspace workspace) throws IOException, InterruptedException {
    return workspace.unpack(CtxObject.class, "bin", List.of("ctx"));
  }

  /** Runs a job, and gives what it has asked for, or else what its exit status says. */
  public Outcome run(ProcessJob job, IntFunction<Outcome> ofFailure)
      throws IOException, InterruptedException {
    JobExit exit = workspace.run(job, this);
    return ctx.outcome(
        exit.obstacle()
            .map(obstacle -> outcomeOf(obstacle, job))
            .orElseGet(() -> exit.status() == 0 ? Outcome.done() : ofFailure.apply(exit.status())));
  }

  /** Runs an interpreter, which is the command's first word. The owner names it in a failure. */
  public Outcome runInterpreter(List<String> command, String owner)
      throws IOException, InterruptedException {
    return run(
        job(command, Value.Dict.EMPTY, true).needing(Optional.of(command.get(0))),
        status -> processFailed(owner, status));
  }

  /** The outcome of an interpreter that was forked, with this as its listener. */
  public Outcome outcomeOfForked(JobExit exit, String owner) {
    return ctx.outcome(exit.status() == 0 ? Outcome.done() : processFailed(owner, exit.status()));
  }

  private static Outcome processFailed(String owner, int status) {
    return Outcome.failed(owner + "'s process exited with status " + status);
  }

  private static Outcome outcomeOf(ProcessJob.Obstacle obstacle, ProcessJob job) {
    return switch (obstacle) {
      case NO_WORKING_FOLDER ->
          Outcome.failed(
              "cannot enter the working folder '%s'".formatted(job.workingFolder().orElseThrow()));
      case NO_INTERPRETER ->
          Outcome.aborted(
              "the script needs %s, which is not installed or not on PATH"
                  .formatted(job.interpreter().orElseThrow()));
    };
  }

  @Override
  public void starting() throws InterruptedException {
    invocation.confirmTurn();
  }

  @Override
  public void stdout(String line) {
    log(LogLevel.INFO, line);
  }

  @Override
  public void stderr(String line) {
    log(LogLevel.WARNING, line);
  }

  private void log(LogLevel level, String line) {
    if (!muted.contains(level)) {
      invocation.log(level, line);
    }
  }

  @Override
  public CtxReply call(List<String> request) throws InterruptedException {
    return ctx.answer(request);
  }
}
