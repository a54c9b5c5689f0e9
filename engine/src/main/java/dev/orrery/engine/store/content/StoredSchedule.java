package dev.orrery.engine.store.content;

import dev.orrery.spi.workflow.Schedule;
import dev.orrery.spi.workflow.Segment;
import dev.orrery.spi.workflow.Step;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A schedule's stored form. Most segments have the same steps as many others, so each list of steps
 * stands once.
 */
record StoredSchedule(List<List<Step>> runs, List<Entry> segments) {
  /** A segment whose steps are {@code runs[run]}. */
  record Entry(
      Optional<String> instanceId, int run, List<Integer> after, List<Integer> afterFailureOf) {}

  static StoredSchedule of(Schedule schedule) {
    Map<List<Step>, Integer> runs = new LinkedHashMap<>();
    List<Entry> entries = new ArrayList<>();
    for (Segment segment : schedule.segments()) {
      int run = runs.computeIfAbsent(segment.steps(), steps -> runs.size());
      entries.add(new Entry(segment.instanceId(), run, segment.after(), segment.afterFailureOf()));
    }
    return new StoredSchedule(List.copyOf(runs.keySet()), entries);
  }

  Schedule toSchedule() {
    List<List<Step>> shared = runs.stream().map(List::copyOf).toList();
    List<Segment> all = new ArrayList<>();
    for (Entry each : segments) {
      all.add(
          new Segment(
              each.instanceId(), shared.get(each.run()), each.after(), each.afterFailureOf()));
    }
    return new Schedule(all);
  }
}
