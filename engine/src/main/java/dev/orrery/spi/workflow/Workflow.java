package dev.orrery.spi.workflow;

import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.plan.Parameter;
import java.util.Map;
import java.util.ServiceLoader;

/**
 * A pure function from a deployment to what should happen in it next. Register one with the
 * engine's builder, or list it for {@link ServiceLoader}.
 *
 * <p>Each phase is journaled before it runs. After a crash the engine finishes that phase and asks
 * again, perhaps in another JVM, so a workflow keeps no state of its own.
 */
public interface Workflow {
  /** The id by which executions ask for it. */
  String name();

  /** What it takes. Any other parameter is refused. */
  default Map<String, Parameter> parameters() {
    return Map.of();
  }

  /**
   * The next phase, or the end. A {@link Refusal} thrown by the first call refuses the request, and
   * nothing is journaled; any later exception fails the execution.
   */
  Next next(WorkflowContext context);
}
