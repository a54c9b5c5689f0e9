package dev.orrery.engine.service;

import dev.orrery.engine.cron.ScheduleRunner;
import dev.orrery.engine.list.LocalLists;
import dev.orrery.engine.notification.NotificationSender;
import dev.orrery.engine.runtime.DelayedTasks;
import dev.orrery.engine.runtime.DeploymentClient;
import dev.orrery.engine.runtime.EngineSettings;
import dev.orrery.engine.store.content.UnusedContent;
import dev.orrery.spi.storage.Receipt;
import dev.orrery.spi.storage.Storage;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;

/**
 * What an engine does unasked while it leads: it resumes what nobody drives, fires schedules, sends
 * notifications, keeps lists up to date and removes old log lines, old receipts and unused files.
 */
public final class LeaderTasks {
  private static final Duration LIST_INTERVAL = Duration.ofSeconds(5);
  private static final Duration LOG_SWEEP_INTERVAL = Duration.ofHours(1);
  private static final Duration CONTENT_SWEEP_INTERVAL = Duration.ofMinutes(10);

  private final DeploymentClient client;
  private final Storage storage;
  private final ExecutionRecovery recovery;
  private final ScheduleRunner scheduleRunner;
  private final UnusedContent content;
  private final Optional<LocalLists> lists;
  private final Optional<NotificationSender> notifications;
  private final boolean clustered;
  private final EngineSettings settings;
  private final DelayedTasks timer;
  private final InstantSource clock;

  /**
   * Rises with each change, so that the timers of an earlier term do nothing. It is odd while it
   * leads.
   */
  private final AtomicLong term = new AtomicLong();

  public LeaderTasks(
      DeploymentClient client,
      Storage storage,
      ExecutionRecovery recovery,
      ScheduleRunner scheduleRunner,
      UnusedContent content,
      Optional<LocalLists> lists,
      Optional<NotificationSender> notifications,
      boolean clustered,
      EngineSettings settings,
      DelayedTasks timer,
      InstantSource clock) {
    this.client = client;
    this.storage = storage;
    this.recovery = recovery;
    this.scheduleRunner = scheduleRunner;
    this.content = content;
    this.lists = lists;
    this.notifications = notifications;
    this.clustered = clustered;
    this.settings = settings;
    this.timer = timer;
    this.clock = clock;
  }

  public void lead(boolean leading) {
    long now = term.incrementAndGet();
    if (!leading) {
      scheduleRunner.stop();
      notifications.ifPresent(NotificationSender::stop);
      return;
    }
    notifications.ifPresent(
        sender -> {
          sender.start();
          nowAndEvery(NotificationSender.INTERVAL, now, sender::look);
        });
    sweep();
    if (clustered) {
      // Another node may have died between a write and telling anyone.
      every(settings.safetyInterval(), now, this::sweep);
      // Word of a new schedule may be lost too, and one that is found too late is skipped.
      every(ScheduleRunner.LONGEST_SLEEP, now, scheduleRunner::start);
    }
    lists.ifPresent(all -> nowAndEvery(LIST_INTERVAL, now, all::follow));
    if (storage.blobRemoval().isPresent()) {
      nowAndEvery(CONTENT_SWEEP_INTERVAL, now, content::remove);
    }
    if (storage.journal().isPresent()) {
      nowAndEvery(
          LOG_SWEEP_INTERVAL,
          now,
          () -> Receipt.removeExpired(storage.documents(), clock.instant()));
    }
    if (settings.logRetention().isPresent()) {
      Duration retention = settings.logRetention().get();
      nowAndEvery(
          Collections.min(List.of(retention, LOG_SWEEP_INTERVAL)),
          now,
          () -> {
            Instant oldest = clock.instant().minus(retention);
            storage.logs().removeBefore(oldest);
            lists.ifPresent(all -> all.removeLinesBefore(oldest));
          });
    }
  }

  public void sweep() {
    if (term.get() % 2 == 1) {
      recovery.resumeAll();
      scheduleRunner.start();
    }
  }

  private void nowAndEvery(Duration interval, long during, Runnable blockingTask) {
    Runnable task =
        () -> {
          var unused = client.run(blockingTask);
        };
    task.run();
    // The first timer starts the actor system, which must not hold up the caller.
    var unused = client.run(() -> every(interval, during, task));
  }

  private void every(Duration interval, long during, Runnable task) {
    timer.after(
        interval,
        () -> {
          if (term.get() == during) {
            task.run();
            every(interval, during, task);
          }
        });
  }
}
