package dev.orrery.engine.execution;

import dev.orrery.engine.instance.state.SegmentEnd;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Segment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Which segments of a schedule may run, as others end. Segments with no steps end by themselves.
 */
public final class ReadySegments {
  private final List<Segment> segments;
  private final int[] unmet;
  private final Map<Integer, List<Integer>> onSuccess = new HashMap<>();
  private final Map<Integer, List<Integer>> onFailure = new HashMap<>();
  private final Set<Integer> running = new LinkedHashSet<>();

  public ReadySegments(Schedule schedule) {
    segments = schedule.segments();
    unmet = new int[segments.size()];
    for (int index = 0; index < segments.size(); index++) {
      link(segments.get(index).after(), index, onSuccess);
      link(segments.get(index).afterFailureOf(), index, onFailure);
    }
    release(IntStream.range(0, unmet.length).filter(index -> unmet[index] == 0).boxed().toList());
  }

  private void link(List<Integer> earlier, int later, Map<Integer, List<Integer>> edges) {
    for (int each : earlier) {
      Objects.checkIndex(each, segments.size());
      edges.computeIfAbsent(each, index -> new ArrayList<>()).add(later);
      unmet[later]++;
    }
  }

  /** The segments that may run and have not ended. When there is none, the phase is over. */
  public Set<Integer> running() {
    return Collections.unmodifiableSet(running);
  }

  /** Notes a running segment's end, and returns the segments that may run because of it. */
  public List<Integer> end(int index, SegmentEnd end) {
    running.remove(index);
    return switch (end) {
      case SUCCEEDED -> release(follow(index, onSuccess));
      case FAILED -> release(follow(index, onFailure));
      case HALTED -> List.of();
    };
  }

  /** Whether the schedule has a plan for this segment's failure. */
  boolean expectsFailureOf(int index) {
    return onFailure.containsKey(index);
  }

  /** Whether some segment could never run, because it waits for itself. */
  static boolean hasCycle(Schedule schedule) {
    ReadySegments all =
        new ReadySegments(
            new Schedule(schedule.segments().stream().map(ReadySegments::edgesOnly).toList()));
    return Arrays.stream(all.unmet).anyMatch(count -> count > 0);
  }

  private static Segment edgesOnly(Segment segment) {
    List<Integer> edges =
        Stream.concat(segment.after().stream(), segment.afterFailureOf().stream()).toList();
    return new Segment(Optional.empty(), List.of(), edges, List.of());
  }

  private List<Integer> follow(int index, Map<Integer, List<Integer>> edges) {
    List<Integer> ready = new ArrayList<>();
    for (int later : edges.getOrDefault(index, List.of())) {
      if (--unmet[later] == 0) {
        ready.add(later);
      }
    }
    return ready;
  }

  private List<Integer> release(List<Integer> ready) {
    List<Integer> released = new ArrayList<>();
    Deque<Integer> queue = new ArrayDeque<>(ready);
    while (!queue.isEmpty()) {
      int index = queue.removeFirst();
      if (segments.get(index).steps().isEmpty()) {
        queue.addAll(follow(index, onSuccess));
      } else {
        released.add(index);
      }
    }
    running.addAll(released);
    return released;
  }
}
