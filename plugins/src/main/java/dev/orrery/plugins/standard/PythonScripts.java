package dev.orrery.plugins.standard;

import com.typesafe.config.Config;
import dev.orrery.plugins.ctx.ResourceReader;
import dev.orrery.plugins.process.LauncherPool;
import dev.orrery.plugins.python.PluginWorkflowCommand;
import dev.orrery.plugins.python.VirtualEnvironments;
import dev.orrery.plugins.python.WorkflowStarters;
import dev.orrery.plugins.script.ScriptWorkflowCommand;
import dev.orrery.plugins.workflow.PythonWorkflow;
import dev.orrery.plugins.workflow.WorkflowJob;
import dev.orrery.spi.workflow.ScriptHost;
import dev.orrery.spi.workflow.ScriptWorkflow;
import dev.orrery.spi.workflow.WorkflowScripts;
import java.time.Duration;
import java.util.Optional;

/** Python workflows for a simulation or a replay test. */
final class PythonScripts implements WorkflowScripts {
  private final ResourceReader resources = new ResourceReader();
  private final LauncherPool launchers;
  private final VirtualEnvironments environments;
  private final WorkflowJob.Starter starter;
  private final Duration timeout;

  PythonScripts(LauncherPool launchers, Config settings) {
    this.launchers = launchers;
    environments = new VirtualEnvironments(settings);
    starter = WorkflowStarters.simulated(launchers);
    timeout = settings.getDuration("orrery.python.simulation-timeout");
  }

  @Override
  public Optional<ScriptWorkflow> workflow(String plugin, String task, ScriptHost host) {
    if (!PluginWorkflowCommand.runs(task)) {
      return Optional.empty();
    }
    WorkflowJob.Command command =
        plugin.equals(ScriptWorkflowCommand.PLUGIN) && task.equals(ScriptWorkflowCommand.TASK)
            ? new ScriptWorkflowCommand(resources)
            : new PluginWorkflowCommand(environments);
    return Optional.of(
        new PythonWorkflow(
            task,
            new WorkflowJob(launchers, command, starter),
            resources,
            Optional.of(new PythonWorkflow.Simulated(host, timeout))));
  }

  @Override
  public void close() {
    launchers.close();
  }
}
