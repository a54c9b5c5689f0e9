package example.embedded;

import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.Workflow;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.List;

/** A workflow that drains one queue after another, and stops at the first that fails. */
public final class DrainInTurn implements Workflow {
  @Override
  public String name() {
    return "drain_in_turn";
  }

  @Override
  public Next next(WorkflowContext context) {
    if (!context.earlier().isEmpty()) {
      return Next.endingAs(context.earlier().get(0));
    }
    Schedule.Builder schedule = Schedule.builder();
    for (NodeInstance queue : context.layout().instancesOf("queue")) {
      int turn = schedule.add(queue.id(), List.of(Step.run("maintenance.drain")));
      if (turn > 0) {
        schedule.order(turn - 1, turn);
      }
    }
    return Next.phase("drain", schedule.build());
  }
}
