package dev.orrery.engine.execution;

import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Segment;
import dev.orrery.spi.workflow.Step;

/** Encrypts the credentials that a workflow has put into its steps. */
record ScheduleEncryption(Secrecy secrecy) {
  Schedule of(Schedule schedule) {
    return new Schedule(
        schedule.segments().stream()
            .map(
                each ->
                    new Segment(
                        each.instanceId(),
                        each.steps().stream().map(this::of).toList(),
                        each.after(),
                        each.afterFailureOf()))
            .toList());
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
