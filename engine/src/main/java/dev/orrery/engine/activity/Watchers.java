package dev.orrery.engine.activity;

import dev.orrery.api.Activities;
import dev.orrery.api.Activity;
import dev.orrery.api.LogLevel;
import dev.orrery.engine.deployment.Deployment;
import dev.orrery.engine.deployment.DeploymentEvent;
import dev.orrery.engine.instance.Instance;
import dev.orrery.engine.instance.InstanceEvent;
import dev.orrery.spi.storage.LogLine;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Those who listen to deployments in this JVM. Nothing is put into words while nobody listens. */
public final class Watchers {
  private static final Logger LOG = LoggerFactory.getLogger(Watchers.class);

  private final Map<String, List<Consumer<Activity>>> byDeployment = new ConcurrentHashMap<>();

  public Activities.Watch watch(String deploymentId, Consumer<Activity> listener) {
    byDeployment.merge(
        deploymentId,
        List.of(listener),
        (others, added) -> Stream.concat(others.stream(), added.stream()).toList());
    return () ->
        byDeployment.computeIfPresent(
            deploymentId,
            (id, all) -> {
              List<Consumer<Activity>> rest =
                  all.stream().filter(each -> !each.equals(listener)).toList();
              return rest.isEmpty() ? null : rest;
            });
  }

  /** Says what the journal cannot: that it cannot be written. */
  public void paused(String deploymentId, String executionId, Instant at) {
    tell(
        deploymentId,
        () ->
            new Activity(
                at,
                Activity.PAUSED,
                LogLevel.WARNING,
                deploymentId,
                Optional.of(executionId),
                Optional.empty(),
                Optional.empty(),
                Optional.empty(),
                "the journal cannot be written (is the disk full?); trying again until it can"));
  }

  public void logged(LogLine line) {
    tell(line.deploymentId(), () -> Narrator.tell(line));
  }

  public void journaled(DeploymentEvent event, Deployment after) {
    if (!(event instanceof DeploymentEvent.Sealed)) {
      tell(after.info().orElseThrow().id(), () -> Narrator.tell(event, after));
    }
  }

  public void journaled(
      String deploymentId,
      String executionId,
      String instanceId,
      List<InstanceEvent> events,
      Instance before) {
    if (!byDeployment.containsKey(deploymentId)) {
      return;
    }
    Instance state = before;
    for (InstanceEvent event : events) {
      Instance after = event.evolve(state);
      tell(deploymentId, () -> Narrator.tell(deploymentId, executionId, instanceId, event, after));
      state = after;
    }
  }

  private void tell(String deploymentId, Supplier<Activity> activity) {
    for (Consumer<Activity> listener : byDeployment.getOrDefault(deploymentId, List.of())) {
      try {
        listener.accept(activity.get());
      } catch (RuntimeException e) {
        LOG.warn("A listener to the deployment {} threw", deploymentId, e);
      }
    }
  }
}
