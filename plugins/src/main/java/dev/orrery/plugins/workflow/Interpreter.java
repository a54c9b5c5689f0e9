package dev.orrery.plugins.workflow;

import dev.orrery.plugins.process.Listener;
import dev.orrery.spi.workflow.WorkflowContext;

/** What runs a workflow's script. */
@FunctionalInterface
public interface Interpreter {
  /**
   * Runs the script to its end, or until this thread is interrupted.
   *
   * @return the execution's error, should the script not have said how it ended
   */
  String run(WorkflowContext context, Listener listener) throws InterruptedException;
}
