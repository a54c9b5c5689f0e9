package dev.orrery.engine.schedule;

import dev.orrery.api.schedule.Routine;
import dev.orrery.api.schedule.ScheduleInfo;
import dev.orrery.spi.storage.Documents;
import dev.orrery.spi.storage.Register;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;

/** The stored schedules. Every call may block. */
public final class Timetable {
  private final Register<ScheduleInfo> register;
  private final InstantSource clock;

  public Timetable(Documents documents, InstantSource clock) {
    this.clock = clock;
    register =
        new Register<>(
            documents,
            "schedule",
            ScheduleInfo.class,
            each -> keyOf(each.deploymentId(), each.id()),
            each -> Optional.of(each.deploymentId()));
  }

  private static String keyOf(String deploymentId, String id) {
    return deploymentId + "/" + id;
  }

  /** One that is not stored yet. */
  public ScheduleInfo draft(String deploymentId, String id, Routine routine, String createdBy) {
    Instant now = clock.instant();
    return new ScheduleInfo(
        deploymentId,
        id,
        routine,
        Turn.first(routine, now),
        Optional.empty(),
        Optional.empty(),
        createdBy,
        now);
  }

  /** For storing it together with the event that makes its deployment. */
  public Documents.Document documentOf(ScheduleInfo draft) {
    return register.documentOf(draft);
  }

  public boolean add(ScheduleInfo draft) {
    return register.add(draft);
  }

  public Optional<ScheduleInfo> replace(String deploymentId, String id, Routine routine) {
    Optional<Instant> next = Turn.first(routine, clock.instant());
    return register.change(
        keyOf(deploymentId, id),
        was ->
            new ScheduleInfo(
                deploymentId,
                id,
                routine,
                next,
                // Otherwise the failure that disabled it would do so again.
                was.latestExecutionId().filter(any -> was.routine().enabled()),
                Optional.empty(),
                was.createdBy(),
                was.createdAt()));
  }

  /** Stores what came of its due time, unless someone has changed the schedule meanwhile. */
  void advance(ScheduleInfo from, ScheduleInfo to) {
    var unused =
        register.change(keyOf(from.deploymentId(), from.id()), was -> was.equals(from) ? to : was);
  }

  public Optional<ScheduleInfo> get(String deploymentId, String id) {
    return register.get(keyOf(deploymentId, id));
  }

  public List<ScheduleInfo> all() {
    return register.all();
  }

  public boolean remove(String deploymentId, String id) {
    return register.remove(keyOf(deploymentId, id));
  }
}
