package dev.orrery.engine.execution;

import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Workflow;
import dev.orrery.spi.workflow.WorkflowContext;
import org.jspecify.annotations.Nullable;

/** One question to a workflow, during which its own code can be interrupted, and nothing else. */
final class WorkflowCall {
  private @Nullable Thread thread;
  private boolean interrupted;

  Next ask(Workflow workflow, WorkflowContext context) {
    if (workflow.isPure()) {
      return workflow.next(context);
    }
    enter();
    try {
      return workflow.next(context);
    } finally {
      leave();
    }
  }

  private synchronized void enter() {
    thread = Thread.currentThread();
    if (interrupted) {
      thread.interrupt();
    }
  }

  private synchronized void leave() {
    thread = null;
    var unused = Thread.interrupted();
  }

  synchronized void interrupt() {
    if (thread != null && !interrupted) {
      thread.interrupt();
    }
    interrupted = true;
  }
}
