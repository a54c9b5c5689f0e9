package dev.orrery.spi.workflow;

import java.util.Optional;

/** Runs the workflows that are scripts, for one simulation or replay test, on one thread. */
public interface WorkflowScripts extends AutoCloseable {
  /** A new workflow, if this task of that plugin is a script. It starts nothing yet. */
  Optional<ScriptWorkflow> workflow(String plugin, String task, ScriptHost host);

  /** Returns when all processes and temporary files are gone. */
  @Override
  void close();
}
