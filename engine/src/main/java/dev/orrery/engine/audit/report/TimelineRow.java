package dev.orrery.engine.audit.report;

import dev.orrery.api.OperationRef;
import dev.orrery.api.audit.Attempt;
import dev.orrery.api.audit.Timeline;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The attempts at one step, which make one row of a timeline. */
record TimelineRow(List<Attempt> attempts, boolean critical) {
  /** In the order in which they began. */
  static List<TimelineRow> of(Timeline timeline) {
    List<List<Attempt>> steps = new ArrayList<>();
    Map<OperationRef, List<Attempt>> latest = new HashMap<>();
    for (Attempt attempt : timeline.attempts()) {
      List<Attempt> step = latest.get(attempt.operation());
      if (step == null || attempt.number() == 1) {
        step = new ArrayList<>();
        steps.add(step);
        latest.put(attempt.operation(), step);
      }
      step.add(attempt);
    }
    Set<Attempt> path = new HashSet<>(timeline.criticalPath());
    return steps.stream()
        .map(step -> new TimelineRow(step, step.stream().anyMatch(path::contains)))
        .toList();
  }

  Attempt first() {
    return attempts.get(0);
  }

  Attempt last() {
    return attempts.get(attempts.size() - 1);
  }

  /** From its first start to its last end, or to {@code now} while it has none. */
  Duration length(Instant now) {
    return Duration.between(first().startedAt(), last().endedAt().orElse(now));
  }

  /** How much a reader wants to see it, when not all fit: 0 is most. */
  int rank() {
    if (last().ending() != Attempt.Ending.SUCCEEDED) {
      return last().ending() == Attempt.Ending.FAILED ? 0 : 2;
    }
    if (critical) {
      return 1;
    }
    return attempts.size() > 1 ? 3 : 4;
  }
}
