package dev.orrery.spi.workflow;

import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.plan.Parameter;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;

/**
 * A pure function from a deployment to what should happen in it next. Register one with the
 * engine's builder, or list it for {@link ServiceLoader}.
 *
 * <p>Each phase is journaled before it runs. After a crash the engine finishes that phase and asks
 * again, perhaps in another JVM, so a workflow keeps no state of its own. To resume an execution
 * that failed or was cancelled, the engine runs the rest of its last phase and asks again.
 */
public interface Workflow {
  /** The id by which executions ask for it. */
  String name();

  /** What it takes. Any other parameter is refused, unless the request allows custom ones. */
  default Map<String, Parameter> parameters() {
    return Map.of();
  }

  /**
   * Throws a {@link Refusal} if the parameters name something that the deployment lacks. It is
   * asked before a request is journaled, also one that is queued, so it must not judge by
   * instances' states or counts: those may change first.
   */
  default void check(WorkflowContext context) {}

  /**
   * The next phase, or the end. A {@link Refusal} thrown by the first call refuses the request, and
   * nothing is journaled; any later exception fails the execution.
   */
  Next next(WorkflowContext context);

  /** Why an execution that ended after these phases cannot be resumed, if it cannot. */
  default Optional<String> obstacleToResuming(WorkflowContext context) {
    return Optional.empty();
  }

  /**
   * False for one that runs code which may take long or touch the world, such as a script. It is
   * first asked after the execution's start is journaled, and a cancel interrupts its thread.
   */
  default boolean isPure() {
    return true;
  }

  /**
   * Says that a cancel is about to end the execution, and that nothing runs any more. It may block
   * for a few seconds. A forced cancel or a kill does not call it.
   */
  default void cancelled(WorkflowContext context) {}

  /**
   * Says that this JVM will not ask about the execution for now, so that what is held for it can be
   * let go. It must not block, and may be called while {@link #next} is still running.
   */
  default void release(String executionId) {}
}
