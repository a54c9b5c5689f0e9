package dev.orrery.engine.execution;

import dev.orrery.api.OperationFailure;
import dev.orrery.api.OperationRef;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.deployment.Execution;
import dev.orrery.engine.deployment.PlannedPhase;
import dev.orrery.engine.instance.Progress;
import dev.orrery.engine.instance.SegmentId;
import dev.orrery.engine.instance.Verdict;
import dev.orrery.engine.instance.View;
import dev.orrery.spi.workflow.PhaseResult;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Segment;
import dev.orrery.spi.workflow.Step;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Reads what came of a phase off the instances, which is why the deployment need not journal it.
 */
final class PhaseResults {
  private final List<OperationFailure> failures = new ArrayList<>();
  private final List<OperationFailure> ignored = new ArrayList<>();
  private final Map<OperationRef, Value> returned = new LinkedHashMap<>();
  private final Set<String> unfinished = new LinkedHashSet<>();

  private PhaseResults() {}

  static PhaseResult of(Execution execution, int phase, Schedule schedule, View view) {
    PhaseResults results = new PhaseResults();
    for (int index = 0; index < schedule.segments().size(); index++) {
      Segment segment = schedule.segments().get(index);
      SegmentId id = new SegmentId(execution.number(), phase, index);
      segment
          .instanceId()
          .ifPresent(owner -> results.add(owner, segment.steps(), view.of(owner).progressIn(id)));
    }
    PlannedPhase planned = execution.phases().get(phase);
    return new PhaseResult(
        planned.name(),
        planned.memo(),
        List.copyOf(results.failures),
        List.copyOf(results.ignored),
        Collections.unmodifiableMap(results.returned),
        Collections.unmodifiableSet(results.unfinished));
  }

  private void add(String ownerId, List<Step> steps, Progress progress) {
    if (progress.step() < steps.size()) {
      unfinished.add(ownerId);
    }
    progress
        .verdicts()
        .forEach(
            (step, verdict) -> {
              OperationRef operation = ((Step.RunOperation) steps.get(step)).on(ownerId);
              if (verdict instanceof Verdict.Failed failed) {
                (failed.ignored() ? ignored : failures)
                    .add(new OperationFailure(operation, failed.message()));
              } else if (verdict instanceof Verdict.Succeeded succeeded) {
                returned.put(operation, succeeded.result());
              }
            });
  }
}
