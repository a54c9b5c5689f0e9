package dev.orrery.spi.workflow;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** A graph of segments. Whatever its edges do not order runs in parallel. */
public record Schedule(List<Segment> segments) {
  public Schedule {
    segments = List.copyOf(segments);
  }

  public static Builder builder() {
    return new Builder();
  }

  /** Collects segments and the order between them. Each segment is known by its index. */
  public static final class Builder {
    private record Draft(
        Optional<String> instanceId,
        List<Step> steps,
        Set<Integer> after,
        Set<Integer> afterFailureOf) {}

    private final List<Draft> drafts = new ArrayList<>();
    private final Map<List<Integer>, Integer> barriers = new HashMap<>();

    private Builder() {}

    /** Adds a segment, and returns its index. */
    public int add(String instanceId, List<? extends Step> steps) {
      return add(Optional.of(instanceId), List.copyOf(steps));
    }

    private int add(Optional<String> instanceId, List<Step> steps) {
      drafts.add(new Draft(instanceId, steps, new TreeSet<>(), new TreeSet<>()));
      return drafts.size() - 1;
    }

    /** Lets {@code later} begin only when {@code earlier} has succeeded. */
    public Builder order(int earlier, int later) {
      drafts.get(later).after().add(Objects.checkIndex(earlier, drafts.size()));
      return this;
    }

    /**
     * Lets {@code later} begin only when all of {@code earlier} have succeeded. Segments that wait
     * for the same list share one barrier, so N waiting for M cost N + M edges.
     */
    public Builder order(List<Integer> earlier, int later) {
      return order(join(earlier), later);
    }

    /**
     * The index of a segment that succeeds when all of these have: a barrier, if there are many.
     */
    public int join(List<Integer> earlier) {
      return earlier.size() == 1 ? earlier.get(0) : barrierAfter(earlier);
    }

    /** Lets {@code later} begin only when {@code earlier} has failed. */
    public Builder orderOnFailure(int earlier, int later) {
      drafts.get(later).afterFailureOf().add(Objects.checkIndex(earlier, drafts.size()));
      return this;
    }

    private int barrierAfter(List<Integer> earlier) {
      return barriers.computeIfAbsent(
          List.copyOf(earlier),
          members -> {
            int barrier = add(Optional.empty(), List.of());
            members.forEach(member -> order(member, barrier));
            return barrier;
          });
    }

    public Schedule build() {
      List<Segment> segments = new ArrayList<>();
      for (Draft draft : drafts) {
        List<Integer> after = List.copyOf(draft.after());
        List<Integer> afterFailure = List.copyOf(draft.afterFailureOf());
        segments.add(new Segment(draft.instanceId(), draft.steps(), after, afterFailure));
      }
      return new Schedule(segments);
    }
  }
}
