package dev.orrery.engine.cron;

import dev.orrery.api.ExecutionLimits;
import dev.orrery.api.schedule.Routine;
import dev.orrery.api.schedule.ScheduleInfo;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.spi.storage.Documents;
import dev.orrery.spi.storage.Recording;
import dev.orrery.spi.storage.Register;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The stored schedules. Every call may block. */
public final class ScheduleStore {
  /** The default schedules that a deployment has, as written, while its plan has others. */
  record EarlierDefaults(String deploymentId, Value.Dict schedules) {}

  private final Register<ScheduleEntry> register;
  private final Register<EarlierDefaults> earlier;
  private final InstantSource clock;

  public ScheduleStore(Documents documents, InstantSource clock) {
    this.clock = clock;
    register =
        new Register<>(
            documents,
            "schedule",
            ScheduleEntry.class,
            each -> keyOf(each.deploymentId(), each.id()),
            each -> Optional.of(each.deploymentId()));
    earlier =
        new Register<>(
            documents,
            "earlier-defaults",
            EarlierDefaults.class,
            EarlierDefaults::deploymentId,
            each -> Optional.of(each.deploymentId()));
  }

  public static String keyOf(String deploymentId, String id) {
    return deploymentId + "/" + id;
  }

  /** One that is not stored yet. */
  public ScheduleInfo draft(String deploymentId, String id, Routine routine, String createdBy) {
    Instant now = clock.instant();
    Optional<Instant> next = ScheduleFiring.first(routine, now);
    return new ScheduleInfo(
        deploymentId, id, routine, next, Optional.empty(), Optional.empty(), createdBy, now);
  }

  /** For storing it together with the event that makes its deployment. */
  public Documents.Document documentOf(ScheduleInfo draft) {
    return register.documentOf(ScheduleEntry.of(draft, Optional.empty(), ExecutionLimits.NONE));
  }

  public boolean add(ScheduleInfo draft, ExecutionLimits limits, Recording recording) {
    return register.with(recording).add(ScheduleEntry.of(draft, Optional.empty(), limits));
  }

  /** With no new limits it keeps those that it has. */
  public Optional<ScheduleInfo> replace(
      String deploymentId,
      String id,
      Routine routine,
      Optional<ExecutionLimits> limits,
      Recording recording) {
    Optional<Instant> next = ScheduleFiring.first(routine, clock.instant());
    return register
        .with(recording)
        .change(
            keyOf(deploymentId, id),
            was -> {
              // Otherwise the failure that disabled it would do so again.
              Optional<String> latest =
                  was.latestExecutionId().filter(any -> was.routine().enabled());
              return ScheduleEntry.of(
                  changed(was.info(), routine, next, latest, Optional.empty()),
                  Optional.of(recording.act().requestedBy()),
                  limits.orElseGet(was::limitsOrNone));
            })
        .map(ScheduleEntry::info);
  }

  static ScheduleInfo changed(
      ScheduleInfo was,
      Routine routine,
      Optional<Instant> next,
      Optional<String> latest,
      Optional<String> problem) {
    return new ScheduleInfo(
        was.deploymentId(),
        was.id(),
        routine,
        next,
        latest,
        problem,
        was.createdBy(),
        was.createdAt());
  }

  /** Stores what came of its due time, unless someone has changed the schedule meanwhile. */
  void advance(ScheduleInfo from, ScheduleInfo to) {
    var unused =
        register.change(
            keyOf(from.deploymentId(), from.id()),
            was ->
                was.info().equals(from)
                    ? ScheduleEntry.of(to, was.changedBy(), was.limitsOrNone())
                    : was);
  }

  public Optional<ScheduleInfo> get(String deploymentId, String id) {
    return register.get(keyOf(deploymentId, id)).map(ScheduleEntry::info);
  }

  public Optional<ExecutionLimits> limitsOf(String deploymentId, String id) {
    return register.get(keyOf(deploymentId, id)).map(ScheduleEntry::limitsOrNone);
  }

  /** After an update that failed, those from before that one still count. */
  public void rememberDefaults(String deploymentId, Map<String, Value> written) {
    var unused = earlier.add(new EarlierDefaults(deploymentId, new Value.Dict(written)));
  }

  public Optional<Map<String, Value>> rememberedDefaults(String deploymentId) {
    return earlier.get(deploymentId).map(found -> found.schedules().entries());
  }

  public void forgetDefaults(String deploymentId) {
    var unused = earlier.remove(deploymentId);
  }

  public List<ScheduleInfo> all() {
    return entries().stream().map(ScheduleEntry::info).toList();
  }

  List<ScheduleEntry> entries() {
    return register.all();
  }

  public boolean remove(String deploymentId, String id, Recording recording) {
    return register.with(recording).remove(keyOf(deploymentId, id));
  }
}
