package dev.orrery.plugins.script;

import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.input.BadInput;
import dev.orrery.plugins.machine.AgentConfig;
import dev.orrery.plugins.machine.Machines;
import dev.orrery.plugins.process.Workspace;
import dev.orrery.plugins.python.PythonRuntime;
import dev.orrery.plugins.workflow.PythonWorkflow;
import dev.orrery.plugins.workflow.WorkflowJob;
import dev.orrery.spi.plugin.Agent;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.Plugin;
import dev.orrery.spi.workflow.Workflow;
import dev.orrery.spi.workflow.WorkflowContext;
import java.io.IOException;
import java.util.List;
import java.util.Optional;

/** Runs shell and Python scripts: as operations, here or on a host, and as workflows. */
public final class ScriptPlugin implements Plugin {
  private static final String TASK = "script_runner.tasks.run";
  private static final String WORKFLOW = "script_runner.tasks.execute_workflow";

  private final Machines machines;
  private final PythonWorkflow workflow;

  /** It closes the machines. */
  public ScriptPlugin(Machines machines) {
    this.machines = machines;
    this.workflow =
        new PythonWorkflow(
            WORKFLOW,
            new WorkflowJob(machines.launchers(), this::workflowCommand),
            machines.resources());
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
    return Optional.<Workflow>of(workflow).filter(any -> task.equals(WORKFLOW));
  }

  /** A workflow's script is Python, whatever its name. */
  private List<String> workflowCommand(WorkflowContext context, Workspace workspace)
      throws IOException, InterruptedException {
    Value parameters = context.newSecretGuard().reveal(context.parameters());
    ScriptFile script = ScriptFile.of((Value.Dict) parameters, machines.resources(), context);
    String file = script.writeTo(workspace);
    return PythonRuntime.command(workspace, workspace.python(), "run_workflow.py", file);
  }

  @Override
  public void close() {
    machines.close();
  }
}
