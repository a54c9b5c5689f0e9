package dev.orrery.engine.cluster;

import dev.orrery.api.Activities;
import dev.orrery.api.Activity;
import dev.orrery.engine.read.activity.ActivityWatchers;
import dev.orrery.engine.runtime.ClusterNotification;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Lets listeners hear of deployments that run on other nodes. A node says now and then which ones
 * it listens to, and the others pass on what happens in those.
 */
public final class ClusterActivityRelay {
  private static final Duration RENEWAL = Duration.ofSeconds(10);
  private static final Duration LEASE = RENEWAL.multipliedBy(3);

  private record Lease(Activities.Watch watch, Instant until) {}

  private final ActivityWatchers watchers;
  private final Consumer<ClusterNotification> others;
  private final BiConsumer<Duration, Runnable> later;
  private final InstantSource clock;
  private final Map<String, List<Consumer<Activity>>> listeners = new HashMap<>();
  private final Map<String, Lease> leases = new HashMap<>();
  private boolean renewing;

  public ClusterActivityRelay(
      ActivityWatchers watchers,
      Consumer<ClusterNotification> others,
      BiConsumer<Duration, Runnable> later,
      InstantSource clock) {
    this.watchers = watchers;
    this.others = others;
    this.later = later;
    this.clock = clock;
  }

  /** As {@link ActivityWatchers#watch}, wherever the deployment runs. */
  public synchronized Activities.Watch watch(String deploymentId, Consumer<Activity> listener) {
    Activities.Watch here = watchers.watch(deploymentId, listener);
    listeners.computeIfAbsent(deploymentId, any -> new ArrayList<>()).add(listener);
    others.accept(new ClusterNotification.Watched(deploymentId));
    keepRenewing();
    return () -> {
      here.close();
      forget(deploymentId, listener);
    };
  }

  private synchronized void forget(String deploymentId, Consumer<Activity> listener) {
    listeners.getOrDefault(deploymentId, new ArrayList<>()).remove(listener);
    listeners.values().removeIf(List::isEmpty);
  }

  public synchronized void receive(ClusterNotification.Watched watched) {
    String id = watched.deploymentId();
    Lease held = leases.get(id);
    Consumer<Activity> relay = it -> others.accept(new ClusterNotification.Happened(id, it));
    Activities.Watch watch = held != null ? held.watch() : watchers.watch(id, relay);
    leases.put(id, new Lease(watch, clock.instant().plus(LEASE)));
    keepRenewing();
  }

  public void receive(ClusterNotification.Happened happened) {
    listenersTo(happened.watchedId())
        .forEach(listener -> ActivityWatchers.publish(listener, happened.activity()));
  }

  private synchronized List<Consumer<Activity>> listenersTo(String deploymentId) {
    return List.copyOf(listeners.getOrDefault(deploymentId, List.of()));
  }

  private void keepRenewing() {
    if (!renewing && !(listeners.isEmpty() && leases.isEmpty())) {
      renewing = true;
      later.accept(RENEWAL, this::renew);
    }
  }

  private synchronized void renew() {
    renewing = false;
    listeners.keySet().forEach(id -> others.accept(new ClusterNotification.Watched(id)));
    Instant now = clock.instant();
    leases.values().stream()
        .filter(each -> each.until().isBefore(now))
        .forEach(each -> each.watch().close());
    leases.values().removeIf(each -> each.until().isBefore(now));
    keepRenewing();
  }
}
