package dev.orrery.engine.service;

import dev.orrery.engine.cron.ScheduleRunner;
import dev.orrery.engine.runtime.DeploymentClient;
import dev.orrery.engine.runtime.EngineResources;
import dev.orrery.engine.store.content.UnusedContent;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * What an engine does unasked while it leads: it carries on what nobody drives, fires schedules and
 * removes old log lines and unused files.
 */
public final class LeaderTasks {
  private static final Duration LOG_SWEEP_INTERVAL = Duration.ofHours(1);
  private static final Duration CONTENT_SWEEP_INTERVAL = Duration.ofMinutes(10);

  private final EngineResources resources;
  private final UnusedContent content;
  private final DeploymentClient client;
  private final ExecutionRecovery recovery;
  private final ScheduleRunner scheduleRunner;

  /**
   * Rises with each change, so that the timers of an earlier term do nothing. It is odd while it
   * leads.
   */
  private final AtomicLong term = new AtomicLong();

  public LeaderTasks(
      EngineResources resources,
      DeploymentClient client,
      ExecutionRecovery recovery,
      ScheduleRunner scheduleRunner,
      UnusedContent content) {
    this.content = content;
    this.resources = resources;
    this.client = client;
    this.recovery = recovery;
    this.scheduleRunner = scheduleRunner;
  }

  public void lead(boolean leading) {
    long now = term.incrementAndGet();
    if (!leading) {
      scheduleRunner.stop();
      return;
    }
    sweep();
    if (resources.placement().isShared()) {
      // Another node may have died between a write and telling anyone.
      every(resources.settings().safetyInterval(), now, this::sweep);
      // Word of a new schedule may be lost too, and one that is found too late is skipped.
      every(ScheduleRunner.LONGEST_SLEEP, now, scheduleRunner::start);
    }
    if (resources.storage().blobRemoval().isPresent()) {
      removeContent();
      var unused = client.run(() -> every(CONTENT_SWEEP_INTERVAL, now, this::removeContent));
    }
    resources
        .settings()
        .logRetention()
        .ifPresent(
            retention -> {
              removeLogs(retention);
              var unused =
                  client.run(
                      () ->
                          every(
                              Collections.min(List.of(retention, LOG_SWEEP_INTERVAL)),
                              now,
                              () -> removeLogs(retention)));
            });
  }

  public void sweep() {
    if (term.get() % 2 == 1) {
      recovery.resumeAll();
      scheduleRunner.start();
    }
  }

  private void removeContent() {
    var unused = client.run(content::remove);
  }

  private void removeLogs(Duration retention) {
    var unused =
        client.run(
            () ->
                resources
                    .storage()
                    .logs()
                    .removeBefore(resources.clock().instant().minus(retention)));
  }

  private void every(Duration interval, long during, Runnable task) {
    resources.later(
        interval,
        () -> {
          if (term.get() == during) {
            task.run();
            every(interval, during, task);
          }
        });
  }
}
