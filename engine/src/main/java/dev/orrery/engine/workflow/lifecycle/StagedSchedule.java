package dev.orrery.engine.workflow.lifecycle;

import dev.orrery.api.InstanceState;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Segment;
import dev.orrery.spi.workflow.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Schedules in a row, each of which begins when all of the one before has succeeded. None may have
 * an edge of failure.
 */
final class StagedSchedule {
  private final CurrentInstances atStart;
  private final List<Segment> segments = new ArrayList<>();
  private final Map<String, InstanceState> states = new HashMap<>();
  private final Map<String, Map<String, Value>> notes = new HashMap<>();
  private final Map<String, Value.Dict> readNotes = new HashMap<>();

  StagedSchedule(CurrentInstances atStart) {
    this.atStart = atStart;
  }

  /** The instances as the stages so far will leave them. It follows those that are added later. */
  CurrentInstances expected() {
    return new CurrentInstances(
        atStart.layout(),
        id -> states.getOrDefault(id, atStart.states().of(id)),
        id -> readNotes.computeIfAbsent(id, any -> new Value.Dict(notesOf(id))),
        atStart.earlierLayouts());
  }

  void then(Schedule stage) {
    if (stage.segments().stream().allMatch(each -> each.steps().isEmpty())) {
      return;
    }
    int first = segments.size();
    List<Integer> barrier = first == 0 ? List.of() : List.of(first - 1);
    for (Segment each : stage.segments()) {
      List<Integer> after =
          each.after().isEmpty()
              ? barrier
              : each.after().stream().map(index -> first + index).toList();
      segments.add(new Segment(each.instanceId(), each.steps(), after, List.of()));
      each.steps().forEach(step -> expect(each.instanceId().orElseThrow(), step));
    }
    List<Integer> all = IntStream.range(first, segments.size()).boxed().toList();
    segments.add(new Segment(Optional.empty(), List.of(), all, List.of()));
  }

  Schedule build() {
    return new Schedule(segments);
  }

  private void expect(String instanceId, Step step) {
    if (step instanceof Step.SetState set) {
      states.put(instanceId, set.state());
    } else if (step instanceof Step.SetSystemProperties set) {
      Map<String, Value> noted = notesOf(instanceId);
      noted.putAll(set.values().entries());
      set.removed().forEach(noted::remove);
      readNotes.remove(instanceId);
    }
  }

  private Map<String, Value> notesOf(String instanceId) {
    return notes.computeIfAbsent(
        instanceId, id -> new LinkedHashMap<>(atStart.systemProperties().apply(id).entries()));
  }
}
