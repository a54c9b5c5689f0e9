package dev.orrery.engine.notification;

import dev.orrery.api.Refusal;
import dev.orrery.engine.runtime.NotificationSettings;
import java.io.IOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends one receiver its deliveries in order, each until it succeeds. It has a thread only while
 * there is something to do, and stores its progress after a delivery, so a crash repeats one.
 */
final class DeliveryLoop {
  private static final Logger LOG = LoggerFactory.getLogger(DeliveryLoop.class);

  /** Passing events that are not sent loses nothing if it is done again, so it is seldom stored. */
  private static final Duration PASSING_STORED_EVERY = Duration.ofSeconds(5);

  private final String name;
  private final Supplier<Receiver> receivers;
  private final Predicate<DeliveryProgress> store;
  private final NotificationSettings settings;
  private final InstantSource clock;
  private final Deque<Receiver.Delivery> waiting = new ArrayDeque<>();
  private Receiver receiver;
  private DeliveryProgress progress;
  private long read;
  private long storedAt = System.nanoTime();
  private long notBefore = System.nanoTime();
  private Future<?> running = CompletableFuture.completedFuture(true);
  private volatile boolean stopped;

  /** {@code store} says whether the receiver still exists. */
  DeliveryLoop(
      String name,
      Supplier<Receiver> receivers,
      DeliveryProgress from,
      Predicate<DeliveryProgress> store,
      NotificationSettings settings,
      InstantSource clock) {
    this.name = name;
    this.receivers = receivers;
    this.receiver = receivers.get();
    this.progress = from;
    this.read = from.position();
    this.store = store;
    this.settings = settings;
    this.clock = clock;
  }

  /** Goes on up to a safe position, unless it is at work already or pauses after a failure. */
  void wake(long safe, ExecutorService threads) {
    if (running.isDone() && System.nanoTime() - notBefore >= 0 && hasWork(safe)) {
      running = threads.submit(() -> run(safe));
    }
  }

  void stop() {
    stopped = true;
    running.cancel(true);
  }

  private boolean hasWork(long safe) {
    return read < safe || !waiting.isEmpty() || isWorthStoring();
  }

  private void run(long safe) {
    try {
      while (!stopped && hasWork(safe)) {
        if (!waiting.isEmpty()) {
          deliver(waiting.getFirst());
        } else if (isWorthStoring()) {
          save(progress.passed(read));
        } else {
          readOn(safe);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (IOException | RuntimeException | LinkageError e) {
      if (!stopped) {
        pauseAfter(e);
      }
    }
  }

  private void readOn(long safe) {
    try {
      Receiver.Deliveries next = receiver.next(read, safe);
      waiting.addAll(next.all());
      read = next.end();
    } catch (RuntimeException e) {
      // It remembers rows of a page that it has not given.
      receiver = receivers.get();
      throw e;
    }
  }

  private void deliver(Receiver.Delivery delivery) throws IOException, InterruptedException {
    delivery.sending().run();
    waiting.removeFirst();
    if (progress.failures() > 0) {
      LOG.info("Delivery to {} works again", name);
    }
    save(progress.delivered(delivery.position(), clock.instant()));
  }

  private boolean isWorthStoring() {
    return waiting.isEmpty()
        && read > progress.position()
        && System.nanoTime() - storedAt > PASSING_STORED_EVERY.toNanos();
  }

  private void save(DeliveryProgress next) {
    progress = next;
    storedAt = System.nanoTime();
    if (!store.test(next)) {
      stopped = true;
    }
  }

  private void pauseAfter(Throwable failure) {
    boolean expected = failure instanceof IOException || failure instanceof Refusal;
    String why = expected ? String.valueOf(failure.getMessage()) : failure.toString();
    if (!progress.error().equals(Optional.of(why))) {
      LOG.warn(
          "Delivery to %s failed, and will be tried again: %s".formatted(name, why),
          expected ? null : failure);
    }
    Duration doubled =
        settings.retryInterval().multipliedBy(1L << Math.min(progress.failures(), 20));
    notBefore =
        System.nanoTime()
            + Collections.min(List.of(doubled, settings.longestRetryInterval())).toNanos();
    try {
      save(progress.failed(why));
    } catch (Refusal away) {
      LOG.debug("The failure of a delivery to {} was not stored", name, away);
    }
  }
}
