package dev.orrery.spi.plugin;

import dev.orrery.api.DeploymentInfo;
import dev.orrery.api.DeploymentState;
import java.util.Optional;

/**
 * Another deployment, at one moment.
 *
 * @param info absent if it does not exist
 * @param idle whether it has no execution running or queued
 * @param cursor to {@linkplain Outcome#awaitNews wait} for what follows this moment
 */
public record Neighbour(Optional<DeploymentInfo> info, boolean idle, Cursor cursor) {
  /** Whether every instance is started, and nothing is under way. */
  public boolean isReady() {
    return idle && info.filter(found -> found.state() == DeploymentState.STARTED).isPresent();
  }
}
