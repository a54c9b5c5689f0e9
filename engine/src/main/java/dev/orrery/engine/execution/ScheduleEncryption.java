package dev.orrery.engine.execution;

import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Segment;
import dev.orrery.spi.workflow.Step;
import java.util.List;

/** Encrypts the credentials that a workflow has put into its steps. */
record ScheduleEncryption(Secrecy secrecy) {
  Schedule of(Schedule schedule) {
    return new Schedule(schedule.segments().stream().map(this::of).toList());
  }

  private Segment of(Segment segment) {
    List<Step> steps = segment.steps().stream().map(this::of).toList();
    return new Segment(segment.instanceId(), steps, segment.after(), segment.afterFailureOf());
  }

  private Step of(Step step) {
    if (step instanceof Step.SetProperties set) {
      return new Step.SetProperties(of(set.values()), set.removed());
    }
    return step instanceof Step.RunOperation run && run.inputs().truthy()
        ? run.withInputs(of(run.inputs()))
        : step;
  }

  private Value.Dict of(Value.Dict values) {
    return (Value.Dict) secrecy.encrypt(secrecy.mark(values));
  }
}
