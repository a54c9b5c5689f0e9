package dev.orrery.engine.execution;

import dev.orrery.api.OperationFailure;
import dev.orrery.api.OperationRef;
import dev.orrery.dsl.api.plan.Layout;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.engine.deployment.Execution;
import dev.orrery.engine.deployment.PlannedPhase;
import dev.orrery.engine.instance.state.AttemptResult;
import dev.orrery.engine.instance.state.InstanceStates;
import dev.orrery.engine.instance.state.SegmentId;
import dev.orrery.engine.instance.state.SegmentProgress;
import dev.orrery.engine.store.content.ContentStore;
import dev.orrery.engine.workflow.operate.FullOperationNames;
import dev.orrery.spi.workflow.PhaseResult;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Segment;
import dev.orrery.spi.workflow.SegmentResult;
import dev.orrery.spi.workflow.Step;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/**
 * How far one of a workflow's phases has come, over the run that began it and those that resumed
 * it. It is read off the instances, which is why the deployment need not journal it.
 */
public final class PhaseRecord {
  private final PlannedPhase planned;
  private final List<Track> tracks;
  private final Supplier<Layout> layout;

  /** One segment as the workflow gave it. */
  private static final class Track {
    final Segment segment;
    final SortedMap<Integer, String> ignored = new TreeMap<>();
    final SortedMap<Integer, Value> returned = new TreeMap<>();
    int done;
    Optional<String> failure = Optional.empty();

    /** Whether the step after those that are done has had an attempt. */
    boolean sent;

    /** Whether the last such attempt was cut off. */
    boolean cutOff;

    Track(Segment segment) {
      this.segment = segment;
    }

    /**
     * Takes in a run of this segment, or of a rest of it. The two end with the same step, but for a
     * note that a resume has added.
     */
    void add(Segment ran, SegmentId id, InstanceStates states) {
      SegmentProgress progress = states.progressOf(ran.instanceId().orElseThrow(), id);
      Step last = ran.steps().get(ran.steps().size() - 1);
      int size = segment.steps().size();
      boolean added =
          last instanceof Step.SetSystemProperties && !last.equals(segment.steps().get(size - 1));
      int shift = size - ran.steps().size() + (added ? 1 : 0);
      failure = Optional.empty();
      progress.results().forEach((step, result) -> note(step + shift, result));
      int reached = Math.min(size, progress.step() + shift);
      if (reached > done) {
        done = reached;
        sent = false;
        cutOff = false;
      }
      if (reached == done && next().orElse(null) instanceof Step.RunOperation) {
        SegmentProgress runner = states.progressOf(operation(done).runnerId(), id);
        if (runner.step() == progress.step() && runner.attempts() > 0) {
          sent = true;
          cutOff = runner.status() instanceof SegmentProgress.Interrupted;
        }
      }
    }

    private void note(int step, AttemptResult result) {
      if (step < done) {
        // A clean-up is no step of the workflow's, so its failure is that of the step it prepares.
        if (result instanceof AttemptResult.Failed failed && !failed.ignored()) {
          failure =
              Optional.of("what its last attempt left cannot be removed: " + failed.message());
        }
        return;
      }
      if (result instanceof AttemptResult.Succeeded succeeded) {
        returned.put(step, succeeded.result());
      } else if (result instanceof AttemptResult.Failed failed && failed.ignored()) {
        ignored.put(step, failed.message());
      } else if (result instanceof AttemptResult.Failed failed) {
        failure = Optional.of(failed.message());
      }
    }

    Optional<Step> next() {
      return segment.steps().stream().skip(done).findFirst();
    }

    OperationRef operation(int step) {
      return ((Step.RunOperation) segment.steps().get(step)).on(segment.instanceId().orElseThrow());
    }

    Segment rest(BiFunction<String, List<Step>, List<Step>> note) {
      List<Step> steps = new ArrayList<>();
      if (sent && next().orElse(null) instanceof Step.RunOperation again) {
        steps.addAll(again.cleanUp());
      }
      steps.addAll(segment.steps().subList(done, segment.steps().size()));
      segment.instanceId().ifPresent(id -> steps.addAll(note.apply(id, List.copyOf(steps))));
      return new Segment(segment.instanceId(), steps, segment.after(), segment.afterFailureOf());
    }
  }

  /** Reads the phase that was journaled at this index, and those that continue it. */
  PhaseRecord(Execution execution, int first, ContentStore contents, InstanceStates states) {
    List<PlannedPhase> phases = execution.phases();
    planned = phases.get(first);
    layout = () -> contents.layout(execution.topologyBefore(first + 1));
    tracks = contents.schedule(planned.schedule()).segments().stream().map(Track::new).toList();
    int phase = first;
    do {
      List<Segment> ran = contents.schedule(phases.get(phase).schedule()).segments();
      for (int index = 0; index < ran.size(); index++) {
        if (!ran.get(index).steps().isEmpty()) {
          SegmentId id = new SegmentId(execution.number(), phase, index);
          tracks.get(index).add(ran.get(index), id, states);
        }
      }
    } while (++phase < phases.size() && phases.get(phase).continues());
  }

  PlannedPhase planned() {
    return planned;
  }

  /**
   * The same graph with only the steps that are not done.
   *
   * @param note gives at most one change of system properties to follow an instance's steps
   */
  Schedule rest(BiFunction<String, List<Step>, List<Step>> note) {
    return new Schedule(tracks.stream().map(each -> each.rest(note)).toList());
  }

  /** The operations that were ended before they had an outcome. */
  List<OperationRef> cutOff() {
    return tracks.stream()
        .filter(each -> each.cutOff)
        .map(each -> each.operation(each.done))
        .toList();
  }

  PhaseResult result() {
    List<OperationFailure> failures = new ArrayList<>();
    List<OperationFailure> ignored = new ArrayList<>();
    Map<OperationRef, Value> returned = new LinkedHashMap<>();
    Set<String> unfinished = new LinkedHashSet<>();
    List<SegmentResult> segments = new ArrayList<>();
    for (Track track : tracks) {
      track.failure.ifPresent(
          why -> failures.add(new OperationFailure(track.operation(track.done), why)));
      track.ignored.forEach(
          (step, why) -> ignored.add(new OperationFailure(track.operation(step), why)));
      track.returned.forEach((step, value) -> returned.put(track.operation(step), value));
      if (track.done < track.segment.steps().size()) {
        unfinished.add(track.segment.instanceId().orElseThrow());
      }
      segments.add(
          new SegmentResult(
              track.done,
              track.failure,
              Collections.unmodifiableSortedMap(track.ignored),
              Collections.unmodifiableSortedMap(track.returned)));
    }
    return new PhaseResult(
        planned.name(),
        planned.memo(),
        List.copyOf(failures),
        List.copyOf(ignored),
        FullOperationNames.keyed(returned, layout),
        Collections.unmodifiableSet(unfinished),
        List.copyOf(segments));
  }
}
