package dev.orrery.engine.audit.timeline;

import dev.orrery.api.Refusal;
import dev.orrery.engine.instance.state.SegmentId;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Segment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds the chain of attempts that ended last. Attempts are known by their place in the order of
 * starting, and each is linked to the one that it waited for as it is met.
 */
final class CriticalPath {
  private static final int NONE = -1;

  private final List<AttemptSpan> spans;
  private final List<Schedule> phases;

  /** The last attempt in each segment; for one with no attempt, the last that it waited for. */
  private final Map<SegmentId, Integer> tips = new HashMap<>();

  private CriticalPath(List<AttemptSpan> spans, List<Schedule> phases) {
    this.spans = spans;
    this.phases = phases;
  }

  /** The path through these attempts, which stand in the order in which they started. */
  static List<AttemptSpan> through(List<AttemptSpan> spans, List<Schedule> phases) {
    return new CriticalPath(spans, phases).find();
  }

  private List<AttemptSpan> find() {
    int[] waitedFor = new int[spans.size()];
    int last = NONE;
    int lastOfEarlierPhases = NONE;
    for (int index = 0; index < spans.size(); index++) {
      SegmentId segment = spans.get(index).segment();
      if (index > 0 && segment.phase() != spans.get(index - 1).segment().phase()) {
        lastOfEarlierPhases = last;
      }
      waitedFor[index] = later(lastOfEarlierPhases, tipOf(segment));
      tips.put(segment, index);
      last = later(last, index);
    }
    List<AttemptSpan> path = new ArrayList<>();
    for (int index = last; index != NONE; index = waitedFor[index]) {
      path.add(spans.get(index));
    }
    Collections.reverse(path);
    return path;
  }

  /** Depth first on a stack of its own, since a chain may be longer than the thread's. */
  private int tipOf(SegmentId wanted) {
    Deque<SegmentId> pending = new ArrayDeque<>(List.of(wanted));
    Set<SegmentId> opened = new HashSet<>();
    while (!pending.isEmpty()) {
      SegmentId segment = pending.getFirst();
      if (tips.containsKey(segment)) {
        pending.removeFirst();
      } else if (opened.add(segment)) {
        prerequisitesOf(segment).forEach(pending::addFirst);
      } else {
        tips.put(segment, prerequisitesOf(segment).mapToInt(this::tip).reduce(NONE, this::later));
      }
    }
    return tip(wanted);
  }

  private int tip(SegmentId segment) {
    return tips.getOrDefault(segment, NONE);
  }

  private Stream<SegmentId> prerequisitesOf(SegmentId id) {
    List<Segment> segments =
        id.phase() >= 0 && id.phase() < phases.size()
            ? phases.get(id.phase()).segments()
            : List.of();
    if (id.index() < 0 || id.index() >= segments.size()) {
      throw new Refusal(
          Refusal.Reason.DAMAGED,
          "the history names segment %d of phase %d of execution %d, which no schedule has"
              .formatted(id.index(), id.phase(), id.execution()));
    }
    Segment segment = segments.get(id.index());
    return Stream.concat(segment.after().stream(), segment.afterFailureOf().stream())
        .map(index -> new SegmentId(id.execution(), id.phase(), index));
  }

  private int later(int one, int other) {
    if (one == NONE || other == NONE) {
      return Math.max(one, other);
    }
    return spans.get(one).end() > spans.get(other).end() ? one : other;
  }
}
