package dev.orrery.plugins.script;

import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.machine.AgentConfig;
import dev.orrery.plugins.machine.Machines;
import dev.orrery.plugins.python.WorkflowStarters;
import dev.orrery.plugins.workflow.PythonWorkflow;
import dev.orrery.plugins.workflow.WorkflowJob;
import dev.orrery.spi.plugin.Agent;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.Plugin;
import dev.orrery.spi.workflow.Workflow;
import java.io.IOException;
import java.util.Optional;

/** Runs shell and Python scripts: as operations, here or on a host, and as workflows. */
public final class ScriptPlugin implements Plugin {
  private static final String TASK = "script_runner.tasks.run";

  private final Machines machines;
  private final PythonWorkflow workflow;

  /** It closes the machines. */
  public ScriptPlugin(Machines machines) {
    this.machines = machines;
    this.workflow =
        new PythonWorkflow(
            ScriptWorkflowCommand.TASK,
            new WorkflowJob(
                machines.launchers(),
                new ScriptWorkflowCommand(machines.resources()),
                WorkflowStarters.fresh()),
            machines.resources());
  }

  @Override
  public String name() {
    return ScriptWorkflowCommand.PLUGIN;
  }

  @Override
  public Optional<String> refusal(String task) {
    return task.equals(TASK)
        ? Optional.empty()
        : Optional.of("the script plugin has no task '%s', only '%s'".formatted(task, TASK));
  }

  @Override
  public Optional<String> refusal(Agent agent) {
    return AgentConfig.refusal(agent);
  }

  @Override
  public Outcome run(Invocation invocation) throws InterruptedException {
    try {
      ScriptAttempt attempt =
          ScriptAttempt.of(
              invocation, ProcessOptions.of(invocation.inputs(), invocation), machines.resources());
      return machines.whereBound(
          invocation,
          workspace -> attempt.run(workspace, invocation.inputs(), ScriptAttempt::failed));
    } catch (BadInput e) {
      return Outcome.aborted(String.valueOf(e.getMessage()));
    } catch (IOException e) {
      return Machines.failure(e);
    }
  }

  @Override
  public Optional<Workflow> workflow(String task) {
    return Optional.<Workflow>of(workflow).filter(any -> task.equals(ScriptWorkflowCommand.TASK));
  }

  @Override
  public void close() {
    machines.close();
  }
}
