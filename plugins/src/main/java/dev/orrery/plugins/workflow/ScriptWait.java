package dev.orrery.plugins.workflow;

import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.plugins.ctx.CtxException;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.PhaseResult;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.List;

/** Something that a script waits for, which is one phase. */
interface ScriptWait {
  /** All that makes it what it is, in words. They show no value of the user's. */
  List<String> lines();

  /**
   * The phase. Its memo comes back through {@link WaitHistory#notesIn}.
   *
   * @param layout the deployment as the script has it
   * @throws CtxException if the script asks for what cannot be
   */
  Next.Phase plan(WorkflowContext context, Layout layout);

  /** What the script is told of the phase with this index. */
  Value answer(PhaseResult result, int phase, Layout before);

  /** True if {@link #plan} must not be called in a replay, as when it acts by itself. */
  default boolean isPlannedOnce() {
    return false;
  }

  default boolean changesInstances() {
    return false;
  }

  /** The instance that a script names, which a modification may have dropped. */
  static NodeInstance instance(Layout layout, String id) {
    return layout
        .find(id)
        .orElseThrow(() -> new CtxException("the deployment no longer has the instance " + id));
  }
}
