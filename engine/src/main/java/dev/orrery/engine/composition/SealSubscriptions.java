package dev.orrery.engine.composition;

import dev.orrery.api.Digest;
import dev.orrery.api.Refusal;
import dev.orrery.engine.instance.DeploymentWatcher;
import dev.orrery.engine.read.replay.StateLoader;
import dev.orrery.spi.plugin.Cursor;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.Executor;

/**
 * Wakes those who wait for another deployment. That one's journal is the truth, and a notification
 * only says that there is more. In case one is lost, the journal is also looked at now and then.
 */
public final class SealSubscriptions implements DeploymentWatcher {
  private record Watcher(long number, Cursor cursor, Runnable listener) {}

  private final StateLoader stateLoader;
  private final Executor blocking;
  private final Executor afterSafetyInterval;
  private final Map<String, Map<Long, Watcher>> byDeployment = new TreeMap<>();
  private long watchers;
  private boolean lookDue;

  /**
   * Starts nothing.
   *
   * @param afterSafetyInterval runs a task that may block, after the safety interval
   */
  public SealSubscriptions(
      StateLoader stateLoader, Executor blocking, Executor afterSafetyInterval) {
    this.stateLoader = stateLoader;
    this.blocking = blocking;
    this.afterSafetyInterval = afterSafetyInterval;
  }

  @Override
  public Runnable watch(Cursor cursor, Runnable listener) {
    Watcher watcher = add(cursor, listener);
    // The seal may have come between the making of the cursor and now.
    blocking.execute(() -> look(cursor.deploymentId()));
    return () -> remove(watcher);
  }

  /** A deployment has journaled this seal. */
  public void sealed(String deploymentId, Optional<Digest> seal) {
    wake(watchersOf(deploymentId), seal);
  }

  private static void wake(List<Watcher> waiting, Optional<Digest> seal) {
    waiting.stream()
        .filter(watcher -> !watcher.cursor().seal().equals(seal))
        .forEach(watcher -> watcher.listener().run());
  }

  private void look(String deploymentId) {
    try {
      // Those who came during the reading may know of a later seal than it found.
      List<Watcher> before = watchersOf(deploymentId);
      if (!before.isEmpty()) {
        wake(before, stateLoader.deploymentOf(deploymentId).head().seal());
      }
    } catch (Refusal unavailable) {
      // The next round looks again.
    }
  }

  private void lookAtAll() {
    nextRound().forEach(this::look);
  }

  private synchronized List<String> nextRound() {
    lookDue = !byDeployment.isEmpty();
    if (lookDue) {
      afterSafetyInterval.execute(this::lookAtAll);
    }
    return List.copyOf(byDeployment.keySet());
  }

  private synchronized Watcher add(Cursor cursor, Runnable listener) {
    Watcher watcher = new Watcher(++watchers, cursor, listener);
    byDeployment
        .computeIfAbsent(cursor.deploymentId(), id -> new LinkedHashMap<>())
        .put(watcher.number(), watcher);
    if (!lookDue) {
      lookDue = true;
      afterSafetyInterval.execute(this::lookAtAll);
    }
    return watcher;
  }

  private synchronized void remove(Watcher watcher) {
    byDeployment.computeIfPresent(
        watcher.cursor().deploymentId(),
        (id, all) -> {
          all.remove(watcher.number());
          return all.isEmpty() ? null : all;
        });
  }

  private synchronized List<Watcher> watchersOf(String deploymentId) {
    return List.copyOf(byDeployment.getOrDefault(deploymentId, Map.of()).values());
  }
}
