package dev.orrery.engine;

import dev.orrery.engine.archive.UnusedContent;
import dev.orrery.engine.schedule.Timekeeper;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * What an engine does unasked while it leads: it carries on what nobody drives, fires schedules and
 * removes old log lines and unused files.
 */
final class Sweeper {
  private static final Duration LOG_SWEEP_INTERVAL = Duration.ofHours(1);
  private static final Duration CONTENT_SWEEP_INTERVAL = Duration.ofMinutes(10);

  private final Parts parts;
  private final UnusedContent content;
  private final Switchboard switchboard;
  private final Caretaker caretaker;
  private final Timekeeper timekeeper;

  /**
   * Rises with each change, so that the timers of an earlier term do nothing. It is odd while it
   * leads.
   */
  private final AtomicLong term = new AtomicLong();

  Sweeper(
      Parts parts,
      Switchboard switchboard,
      Caretaker caretaker,
      Timekeeper timekeeper,
      UnusedContent content) {
    this.content = content;
    this.parts = parts;
    this.switchboard = switchboard;
    this.caretaker = caretaker;
    this.timekeeper = timekeeper;
  }

  void lead(boolean leading) {
    long now = term.incrementAndGet();
    if (!leading) {
      timekeeper.stop();
      return;
    }
    sweep();
    if (parts.placement().isShared()) {
      // Another node may have died between a write and telling anyone.
      every(parts.settings().safetyInterval(), now, this::sweep);
      // Word of a new schedule may be lost too, and one that is found too late is skipped.
      every(Timekeeper.LONGEST_SLEEP, now, timekeeper::start);
    }
    if (parts.storage().blobRemoval().isPresent()) {
      removeContent();
      var unused = switchboard.run(() -> every(CONTENT_SWEEP_INTERVAL, now, this::removeContent));
    }
    parts
        .settings()
        .logRetention()
        .ifPresent(
            retention -> {
              removeLogs(retention);
              var unused =
                  switchboard.run(
                      () ->
                          every(
                              Collections.min(List.of(retention, LOG_SWEEP_INTERVAL)),
                              now,
                              () -> removeLogs(retention)));
            });
  }

  void sweep() {
    if (term.get() % 2 == 1) {
      caretaker.resumeAll();
      timekeeper.start();
    }
  }

  private void removeContent() {
    var unused = switchboard.run(content::remove);
  }

  private void removeLogs(Duration retention) {
    var unused =
        switchboard.run(
            () -> parts.storage().logs().removeBefore(parts.clock().instant().minus(retention)));
  }

  private void every(Duration interval, long during, Runnable task) {
    parts.later(
        interval,
        () -> {
          if (term.get() == during) {
            task.run();
            every(interval, during, task);
          }
        });
  }
}
