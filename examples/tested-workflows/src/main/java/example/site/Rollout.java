package example.site;

import dev.orrery.dsl.api.plan.NodeInstance;
import dev.orrery.dsl.api.plan.Parameter;
import dev.orrery.spi.workflow.Next;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Step;
import dev.orrery.spi.workflow.Workflow;
import dev.orrery.spi.workflow.WorkflowContext;
import java.util.List;
import java.util.Map;

/** Moves the web servers to a version, one at a time. It ends at the first that does not start. */
public class Rollout implements Workflow {
  /** One server's steps, by their indexes in the schedule. */
  record Turn(int fetch, int stop, int start) {}

  @Override
  public String name() {
    return "rollout";
  }

  @Override
  public Map<String, Parameter> parameters() {
    return Map.of("version", Parameter.mandatory("string"));
  }

  @Override
  public Next next(WorkflowContext context) {
    if (!context.earlier().isEmpty()) {
      return Next.endingAs(context.earlier().get(0));
    }
    Schedule.Builder schedule = Schedule.builder();
    Turn previous = null;
    for (NodeInstance web : context.layout().instancesOf("web")) {
      Turn turn =
          new Turn(
              schedule.add(web.id(), List.of(Step.run("fetch").withInputs(context.parameters()))),
              schedule.add(web.id(), List.of(Step.run("stop"))),
              schedule.add(web.id(), List.of(Step.run("start"))));
      schedule.order(turn.fetch(), turn.stop()).order(turn.stop(), turn.start());
      if (previous != null) {
        order(schedule, previous, turn);
      }
      previous = turn;
    }
    return Next.phase("roll", schedule.build());
  }

  /** A server begins when the one before it is up again. */
  void order(Schedule.Builder schedule, Turn previous, Turn next) {
    schedule.order(previous.start(), next.fetch());
  }
}
