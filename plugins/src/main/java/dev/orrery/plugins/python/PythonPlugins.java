package dev.orrery.plugins.python;

import com.typesafe.config.Config;
import dev.orrery.api.LogLevel;
import dev.orrery.dsl.api.bundle.PluginArchive;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.machine.AgentConfig;
import dev.orrery.plugins.machine.AttemptProcesses;
import dev.orrery.plugins.machine.Machines;
import dev.orrery.plugins.process.JobExit;
import dev.orrery.plugins.process.Workspace;
import dev.orrery.plugins.workflow.PythonWorkflow;
import dev.orrery.plugins.workflow.WorkflowJob;
import dev.orrery.spi.plugin.Agent;
import dev.orrery.spi.plugin.HookCall;
import dev.orrery.spi.plugin.Invocation;
import dev.orrery.spi.plugin.Outcome;
import dev.orrery.spi.plugin.PackageIdentity;
import dev.orrery.spi.plugin.Plugin;
import dev.orrery.spi.workflow.Workflow;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Runs the functions of people's Python plugins, each call in a process of its own. */
public final class PythonPlugins implements Plugin {
  private static final String OWNER = "the plugin";

  private final Machines machines;
  private final VirtualEnvironments environments;
  private final ForkServers forkServers;
  private final PythonWorkflow workflow;

  public PythonPlugins(Machines machines, VirtualEnvironments environments, Config settings) {
    this.machines = machines;
    this.environments = environments;
    this.forkServers =
        new ForkServers(machines.launchers(), settings.getDuration("orrery.python.keep-imports"));
    this.workflow =
        new PythonWorkflow(
            name(),
            new WorkflowJob(
                machines.launchers(),
                new PluginWorkflowCommand(environments),
                WorkflowStarters.fresh()),
            machines.resources());
  }

  @Override
  public String name() {
    return "python";
  }

  @Override
  public boolean runsPluginCode() {
    return true;
  }

  @Override
  public PackageIdentity identify(PluginArchive code, PackageIdentity known)
      throws IOException, InterruptedException {
    try (Workspace here = machines.launchers().workspace(Optional.empty())) {
      return environments.identify(code, known, here);
    }
  }

  @Override
  public Optional<String> callHook(HookCall call) throws IOException, InterruptedException {
    try (Workspace here = machines.launchers().workspace(Optional.empty())) {
      Consumer<String> warnings = warning -> call.log().accept(LogLevel.WARNING, warning);
      String interpreter =
          call.code().isPresent()
              ? environments.of(call.code().get(), Value.Dict.EMPTY, here, warnings).interpreter()
              : here.python();
      return new HookJob(call).run(here, interpreter);
    }
  }

  @Override
  public Optional<String> refusal(String task) {
    return PluginWorkflowCommand.runs(task)
        ? Optional.empty()
        : Optional.of(
            "a Python plugin's task is written MODULE.FUNCTION, not '%s'".formatted(task));
  }

  @Override
  public Optional<String> refusal(Agent agent) {
    return AgentConfig.refusal(agent);
  }

  @Override
  public Outcome run(Invocation invocation) throws InterruptedException {
    return machines.here(
        invocation,
        here -> {
          VirtualEnvironments.Built environment =
              environments.of(invocation, invocation.plugin(), here);
          if (invocation.agentHost().isEmpty()) {
            AttemptProcesses attempt = attemptIn(here, invocation);
            JobExit exit = forkServers.run(environment, invocation.task(), here, attempt);
            return attempt.outcomeOfForked(exit, OWNER);
          }
          return machines.whereBound(invocation, host -> runOn(host, invocation, environment));
        });
  }

  private Outcome runOn(
      Workspace host, Invocation invocation, VirtualEnvironments.Built environment)
      throws IOException, InterruptedException {
    String packages = host.copy("packages.zip", environment.packages());
    List<String> command =
        PythonRuntime.command(host, host.python(), "run_plugin.py", invocation.task(), packages);
    return attemptIn(host, invocation).runInterpreter(command, OWNER);
  }

  private AttemptProcesses attemptIn(Workspace workspace, Invocation invocation) {
    return new AttemptProcesses(invocation, workspace, machines.resources(), Set.of(), Map.of());
  }

  @Override
  public Optional<Workflow> workflow(String task) {
    return Optional.<Workflow>of(workflow).filter(any -> refusal(task).isEmpty());
  }
}
