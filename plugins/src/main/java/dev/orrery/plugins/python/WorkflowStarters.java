package dev.orrery.plugins.python;

import dev.orrery.plugins.process.ForkServer;
import dev.orrery.plugins.process.LauncherPool;
import dev.orrery.plugins.process.LocalWorkspace;
import dev.orrery.plugins.process.ProcessJob;
import dev.orrery.plugins.text.Utf8;
import dev.orrery.plugins.workflow.WorkflowJob;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The ways in which a workflow's Python gets its process. */
public final class WorkflowStarters {
  private WorkflowStarters() {}

  /** A new interpreter for each. */
  public static WorkflowJob.Starter fresh() {
    return (program, workspace, listener) -> {
      List<String> words =
          PythonRuntime.command(
              workspace,
              program.interpreter(),
              "run_workflow.py",
              program.arguments().toArray(String[]::new));
      Map<String, String> variables = WorkflowJob.variables(workspace.ctxUrl());
      return workspace.run(
          ProcessJob.of(words).with(variables).needing(Optional.of(program.interpreter())),
          listener);
    };
  }

  /**
   * A fork of one interpreter, with a simulation's time and chance, since a sweep starts a script
   * hundreds of times. The interpreter ends when the launchers are closed.
   */
  public static WorkflowJob.Starter simulated(LauncherPool launchers) {
    Map<String, ForkServer> servers = new HashMap<>();
    return (program, workspace, listener) -> {
      String interpreter = program.interpreter();
      ForkServer server;
      synchronized (servers) {
        server = servers.get(interpreter);
        if (server == null) {
          server = start(launchers, interpreter);
          servers.put(interpreter, server);
        }
      }
      String failure = interpreter + " is not installed, or has ended";
      if (!server.admit(workspace)) {
        throw new IOException(failure);
      }
      var unused =
          workspace.write(".arguments", Utf8.encode(String.join("\0", program.arguments())));
      try {
        return server.run(workspace, "workflow", listener);
      } catch (IOException e) {
        throw new IOException(failure, e);
      }
    };
  }

  private static ForkServer start(LauncherPool launchers, String interpreter)
      throws IOException, InterruptedException {
    LocalWorkspace home = launchers.workspace(Optional.empty());
    List<String> words = PythonRuntime.command(home, interpreter, "run_simulated_workflows.py");
    return ForkServer.start(home, ProcessJob.of(words).with(WorkflowJob.variables("")));
  }
}
