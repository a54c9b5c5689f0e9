package dev.orrery.engine.workflow.registry;

import dev.orrery.api.Refusal;
import dev.orrery.engine.workflow.BuiltInWorkflow;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.WorkflowContext;

/**
 * The execution in which proxies take their producer's new values. The engine gives it its one
 * phase.
 */
public final class RefreshProxies extends BuiltInWorkflow {
  public static final String NAME = "refresh_proxies";

  public RefreshProxies() {
    super(NAME);
  }

  @Override
  public Next next(WorkflowContext context) {
    if (context.earlier().isEmpty()) {
      throw Refusal.invalid(NAME + " starts by itself, when a producer's values change");
    }
    return Next.success();
  }
}
