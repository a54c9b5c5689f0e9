package dev.orrery.spi.workflow;

import java.util.Optional;

/** A workflow that runs its script from the first line to carry an execution on. */
public interface ScriptWorkflow extends Workflow {
  /** Runs the script as far as the last of the earlier phases, and says where it departs. */
  Optional<Departure> replay(WorkflowContext context);
}
