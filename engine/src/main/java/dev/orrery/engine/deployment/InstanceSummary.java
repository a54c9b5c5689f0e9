package dev.orrery.engine.deployment;

import dev.orrery.api.DeploymentHealth;
import java.util.Optional;

/**
 * What a deployment knows of its instances: the last {@link InstanceCounts}, and the last verdicts.
 *
 * @param unavailable as the last {@code health-changed} had it
 * @param drifted the same for {@code drift-changed}
 */
public record InstanceSummary(
    int instances,
    int live,
    int started,
    Optional<InstanceSet> unavailable,
    Optional<InstanceSet> drifted) {
  static final InstanceSummary NONE =
      new InstanceSummary(0, 0, 0, Optional.empty(), Optional.empty());

  public DeploymentHealth health() {
    return new DeploymentHealth(
        instances, live, started, unavailableNow().count(), driftedNow().count());
  }

  InstanceSet unavailableNow() {
    return unavailable.orElse(InstanceSet.EMPTY);
  }

  InstanceSet driftedNow() {
    return drifted.orElse(InstanceSet.EMPTY);
  }

  InstanceSummary withUnavailable(InstanceSet now) {
    return new InstanceSummary(instances, live, started, Optional.of(now), drifted);
  }

  InstanceSummary withDrifted(InstanceSet now) {
    return new InstanceSummary(instances, live, started, unavailable, Optional.of(now));
  }

  /** These verdicts, with the states of a later census. */
  InstanceSummary after(InstanceCounts census) {
    return new InstanceSummary(
        census.instances(), census.live(), census.started(), unavailable, drifted);
  }
}
