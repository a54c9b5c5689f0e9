package dev.orrery.plugins.script;

import dev.orrery.plugins.ctx.Resources;
import dev.orrery.plugins.process.Launchers;
import dev.orrery.plugins.process.Workspace;
import dev.orrery.plugins.workflow.PythonWorkflow;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.Plugin;
import dev.orrery.spi.workflow.Workflow;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;

/** Runs shell and Python scripts on this machine, as operations and as workflows. */
public final class ScriptPlugin implements Plugin {
  private static final String TASK = "script_runner.tasks.run";

  private final Resources resources = new Resources();
  private final Launchers launchers;
  private final Path workFolders;
  private final PythonWorkflow workflow;

  public ScriptPlugin() {
    this(
        Path.of(System.getProperty("java.io.tmpdir")),
        Path.of(System.getProperty("user.home"), ".local", "state", "orrery", "work"));
  }

  ScriptPlugin(Path temporary, Path workFolders) {
    this.launchers = new Launchers(temporary);
    this.workFolders = workFolders;
    this.workflow = new PythonWorkflow(new WorkflowJob(launchers, resources), resources);
  }

  @Override
  public String name() {
    return "script";
  }

  @Override
  public Optional<String> refusal(String task) {
    return task.equals(TASK)
        ? Optional.empty()
        : Optional.of("the script plugin has no task '%s', only '%s'".formatted(task, TASK));
  }

  @Override
  public Outcome run(Invocation invocation) throws InterruptedException {
    try {
      ProcessOptions options = ProcessOptions.of(invocation);
      Script script = Script.of(invocation.inputs(), resources, invocation);
      try (Workspace workspace = launchers.workspace()) {
        return new LocalAttempt(invocation, options, workspace, resources, workFolders).run(script);
      }
    } catch (BadInput e) {
      return Outcome.aborted(messageOf(e));
    } catch (IOException e) {
      return Outcome.failed(
          e instanceof FileSystemException ? "cannot use a temporary folder: " + e : messageOf(e));
    }
  }

  @Override
  public Optional<Workflow> workflow(String task) {
    return Optional.<Workflow>of(workflow).filter(only -> only.name().equals(task));
  }

  private static String messageOf(Exception e) {
    return Objects.requireNonNullElse(e.getMessage(), e.toString());
  }

  @Override
  public void close() {
    launchers.close();
  }
}
