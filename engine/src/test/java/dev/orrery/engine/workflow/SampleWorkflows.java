package dev.orrery.engine.workflow;

import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Workflow;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Small workflows for tests. */
public final class SampleWorkflows {
  private SampleWorkflows() {}

  public static Workflow of(String name, Function<WorkflowContext, Next> next) {
    return new Workflow() {
      @Override
      public String name() {
        return name;
      }

      @Override
      public Next next(WorkflowContext context) {
        return next.apply(context);
      }
    };
  }

  public static Workflow onePhase(String name, BiConsumer<WorkflowContext, Schedule.Builder> plan) {
    return of(
        name,
        context -> {
          if (!context.earlier().isEmpty()) {
            return Next.endingAs(context.earlier().get(0));
          }
          Schedule.Builder schedule = Schedule.builder();
          plan.accept(context, schedule);
          return Next.phase(name, schedule.build());
        });
  }

  public static String idOf(WorkflowContext context, String nodeId) {
    return context.layout().instancesOf(nodeId).get(0).id();
  }
}
