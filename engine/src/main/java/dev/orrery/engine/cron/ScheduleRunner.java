package dev.orrery.engine.cron;

import dev.orrery.api.Arguments;
import dev.orrery.api.ExecutionInfo;
import dev.orrery.api.ExecutionRequest;
import dev.orrery.api.ExecutionStatus;
import dev.orrery.api.Executions;
import dev.orrery.api.Refusal;
import dev.orrery.api.schedule.Routine;
import dev.orrery.api.schedule.ScheduleInfo;
import dev.orrery.engine.deployment.DeploymentGateway;
import dev.orrery.engine.deployment.Principal;
import dev.orrery.spi.storage.Catalog;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts the schedules that are due. An occurrence's idempotency key follows from its time, and the
 * schedule moves on only after the start, so a crash between the two neither loses nor repeats it.
 */
public final class ScheduleRunner {
  private static final Logger LOG = LoggerFactory.getLogger(ScheduleRunner.class);

  /** A timer does not follow the wall clock when that is set, so none runs for longer. */
  public static final Duration LONGEST_SLEEP = Duration.ofSeconds(30);

  private static final Duration AFTER_FAILURE = Duration.ofSeconds(5);

  private final ScheduleStore scheduleStore;
  private final Catalog catalog;
  private final DeploymentGateway gateway;
  private final Executions executions;
  private final InstantSource clock;
  private final BiConsumer<Duration, Runnable> later;
  private boolean running;
  private Instant alarm = Instant.MAX;

  public ScheduleRunner(
      ScheduleStore scheduleStore,
      Catalog catalog,
      DeploymentGateway gateway,
      Executions executions,
      InstantSource clock,
      BiConsumer<Duration, Runnable> later) {
    this.scheduleStore = scheduleStore;
    this.catalog = catalog;
    this.gateway = gateway;
    this.executions = executions;
    this.clock = clock;
    this.later = later;
  }

  public synchronized void start() {
    running = true;
    checkSchedules();
  }

  public synchronized void stop() {
    running = false;
    alarm = Instant.MAX;
  }

  /** Has it check the schedules no later than this. It may block. */
  public synchronized void expect(Instant due) {
    Instant now = clock.instant();
    Instant wanted = Collections.min(List.of(due, now.plus(LONGEST_SLEEP)));
    if (running && wanted.isBefore(alarm)) {
      alarm = wanted;
      later.accept(
          wanted.isAfter(now) ? Duration.between(now, wanted) : Duration.ZERO,
          () -> onAlarm(wanted));
    }
  }

  private synchronized void onAlarm(Instant setFor) {
    if (alarm.equals(setFor)) {
      alarm = Instant.MAX;
      checkSchedules();
    }
  }

  private void checkSchedules() {
    var unused =
        gateway
            .call(scheduleStore::entries)
            .thenAccept(
                all -> all.forEach(each -> each.next().ifPresent(due -> startIfDue(each, due))))
            .exceptionally(this::tryAgain);
  }

  private void startIfDue(ScheduleEntry entry, Instant due) {
    ScheduleInfo schedule = entry.info();
    if (due.isAfter(clock.instant())) {
      expect(due);
      return;
    }
    var unused =
        gateway
            .call(() -> schedule.latestExecutionId().flatMap(catalog::execution))
            .thenCompose(latest -> startOrSkip(entry, latest.map(ExecutionInfo::status)))
            .thenCompose(after -> gateway.call(() -> store(schedule, after)))
            .thenAccept(next -> next.ifPresent(this::expect))
            .exceptionally(this::tryAgain);
  }

  private Optional<Instant> store(ScheduleInfo before, ScheduleInfo after) {
    String message = "The schedule {} of {} started nothing: {}";
    after.problem().ifPresent(why -> LOG.warn(message, after.id(), after.deploymentId(), why));
    scheduleStore.advance(before, after);
    return after.next();
  }

  private CompletionStage<ScheduleInfo> startOrSkip(
      ScheduleEntry entry, Optional<ExecutionStatus> latest) {
    ScheduleInfo due = entry.info();
    Routine routine = due.routine();
    if (routine.stopOnFail() && latest.equals(Optional.of(ExecutionStatus.FAILED))) {
      return CompletableFuture.completedStage(
          skipped(due, routine.withEnabled(false), Optional.empty(), "its last execution failed"));
    }
    ScheduleFiring firing;
    try {
      firing = ScheduleFiring.of(due, clock.instant());
    } catch (Refusal unreadable) {
      return CompletableFuture.completedStage(
          skipped(due, routine, Optional.empty(), String.valueOf(unreadable.getMessage())));
    }
    if (firing.occurrence().isEmpty() || latest.filter(status -> !status.hasEnded()).isPresent()) {
      String why =
          firing.occurrence().isEmpty()
              ? "its time was missed by more than its slip"
              : "its last execution had not ended";
      return CompletableFuture.completedStage(skipped(due, routine, firing.next(), why));
    }
    return executions
        .start(
            request(due, entry.author(), firing.occurrence().get())
                .withLimits(entry.limitsOrNone()))
        .handle(
            (started, failure) ->
                failure == null
                    ? ScheduleStore.changed(
                        due, routine, firing.next(), Optional.of(started.id()), Optional.empty())
                    : skipped(due, routine, firing.next(), lastingReasonOf(failure)));
  }

  private static ExecutionRequest request(ScheduleInfo due, String author, Instant occurrence) {
    Routine routine = due.routine();
    String requester = new Principal.OfSchedule(author, due.id()).name();
    return ExecutionRequest.of(due.deploymentId(), routine.workflowId(), requester)
        .withParameters(Arguments.of(routine.parameters()))
        .withCustomParameters(routine.customParameters())
        .withForce(routine.force())
        .withQueue(true)
        .withIdempotencyKey("schedule/%s/%s/%s".formatted(due.id(), due.createdAt(), occurrence));
  }

  private static ScheduleInfo skipped(
      ScheduleInfo was, Routine routine, Optional<Instant> next, String why) {
    return ScheduleStore.changed(was, routine, next, was.latestExecutionId(), Optional.of(why));
  }

  private static String lastingReasonOf(Throwable failure) {
    if (failure.getCause() instanceof Refusal refusal
        && refusal.reason() != Refusal.Reason.UNAVAILABLE) {
      return String.valueOf(refusal.getMessage());
    }
    throw new CompletionException(failure);
  }

  private @Nullable Void tryAgain(Throwable failure) {
    LOG.debug("The schedules will be looked at again", failure);
    expect(clock.instant().plus(AFTER_FAILURE));
    return null;
  }
}
