package dev.orrery.engine.read.activity;

import dev.orrery.api.Activities;
import dev.orrery.api.Activity;
import dev.orrery.api.LogLevel;
import dev.orrery.api.notification.ExecutionObserver;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.deployment.Execution;
import dev.orrery.engine.deployment.ExecutionSpec;
import dev.orrery.engine.deployment.Principal;
import dev.orrery.engine.instance.state.Instance;
import dev.orrery.engine.instance.state.InstanceEvent;
import dev.orrery.spi.storage.LogLine;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Those who listen to deployments in this JVM. Nothing is put into words while nobody listens. */
public final class ActivityWatchers {
  private static final Logger LOG = LoggerFactory.getLogger(ActivityWatchers.class);

  private final Map<String, List<Consumer<Activity>>> byDeployment = new ConcurrentHashMap<>();

  /** For each deployment that works for another, that other. */
  private final Map<String, String> causes = new ConcurrentHashMap<>();

  /** The execution that each deployment is being driven through. */
  private final Map<String, String> driven = new ConcurrentHashMap<>();

  /** Those that have written nothing since their listeners heard of a pause. */
  private final Set<String> paused = ConcurrentHashMap.newKeySet();

  private final ExecutionObservers observers = new ExecutionObservers();
  private final InstantSource clock;

  public ActivityWatchers(InstantSource clock) {
    this.clock = clock;
  }

  /** Hears of all executions in this JVM. */
  public Activities.Watch observe(ExecutionObserver observer) {
    return observers.add(observer);
  }

  /** Hears of the deployment, and of those that work for it. */
  public Activities.Watch watch(String deploymentId, Consumer<Activity> listener) {
    byDeployment.merge(
        deploymentId,
        List.of(listener),
        (others, added) -> Stream.concat(others.stream(), added.stream()).toList());
    AtomicBoolean closed = new AtomicBoolean();
    return () -> {
      if (!closed.getAndSet(true)) {
        forgetOnce(deploymentId, listener);
      }
    };
  }

  /** Another watch may have the same listener. */
  private void forgetOnce(String deploymentId, Consumer<Activity> listener) {
    byDeployment.computeIfPresent(
        deploymentId,
        (id, all) -> {
          List<Consumer<Activity>> rest = new ArrayList<>(all);
          rest.remove(listener);
          return rest.isEmpty() ? null : rest;
        });
  }

  /** Notes whom the deployment's present execution works for. */
  public void driving(String deploymentId, ExecutionSpec spec) {
    driven.put(deploymentId, spec.executionId());
    Principal.named(spec.requestedBy())
        .deploymentId()
        .ifPresent(id -> causes.put(deploymentId, id));
  }

  /** Says what the journal cannot: that it cannot be written. */
  public void unwritable(Deployment state) {
    paused(state, "the journal cannot be written (is the disk full?)");
  }

  /** Says, once, why the deployment's execution waits. */
  public void paused(Deployment state, String cause) {
    paused(state.id(), state.latest().map(Execution::id), cause);
  }

  /** Says so of every execution that runs here. */
  public void allPaused(String cause) {
    driven.forEach((id, executionId) -> paused(id, Optional.of(executionId), cause));
  }

  private void paused(String deploymentId, Optional<String> executionId, String cause) {
    if (!paused.add(deploymentId)) {
      return;
    }
    publish(
        deploymentId,
        () ->
            new Activity(
                clock.instant(),
                Activity.PAUSED,
                LogLevel.WARNING,
                deploymentId,
                executionId,
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                cause + "; waiting, and trying again"));
  }

  public void logged(LogLine line) {
    publish(line.deploymentId(), () -> EventMessages.describe(line));
  }

  public void journaled(DeploymentEvent event, Deployment after) {
    observers.journaled(event, after);
    String id = after.id();
    paused.remove(id);
    if (event instanceof DeploymentEvent.Sealed) {
      causes.remove(id);
      driven.remove(id);
      return;
    }
    if (event instanceof DeploymentEvent.ExecutionStarted started) {
      driving(id, started.order());
    }
    publish(id, () -> EventMessages.describe(event, after));
  }

  public void journaled(
      String deploymentId,
      String executionId,
      String instanceId,
      List<InstanceEvent> events,
      Instance before) {
    observers.journaled(executionId, events);
    if (!events.isEmpty()) {
      paused.remove(deploymentId);
    }
    if (listenersTo(deploymentId).isEmpty()) {
      return;
    }
    Instance state = before;
    for (InstanceEvent event : events) {
      Instance after = event.evolve(state);
      publish(
          deploymentId,
          () -> EventMessages.describe(deploymentId, executionId, instanceId, event, after));
      state = after;
    }
  }

  private Collection<Consumer<Activity>> listenersTo(String deploymentId) {
    if (byDeployment.isEmpty() || !causes.containsKey(deploymentId)) {
      return byDeployment.getOrDefault(deploymentId, List.of());
    }
    Set<String> chain = new HashSet<>();
    Set<Consumer<Activity>> listeners = new LinkedHashSet<>();
    for (String id = deploymentId; id != null && chain.add(id); id = causes.get(id)) {
      listeners.addAll(byDeployment.getOrDefault(id, List.of()));
    }
    return listeners;
  }

  private void publish(String deploymentId, Supplier<Activity> activity) {
    for (Consumer<Activity> listener : listenersTo(deploymentId)) {
      publish(listener, activity.get());
    }
  }

  public static void publish(Consumer<Activity> listener, Activity activity) {
    try {
      listener.accept(activity);
    } catch (RuntimeException e) {
      LOG.warn("A listener to the deployment {} threw", activity.deploymentId(), e);
    }
  }
}
