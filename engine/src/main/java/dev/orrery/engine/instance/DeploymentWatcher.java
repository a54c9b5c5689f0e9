package dev.orrery.engine.instance;

import dev.orrery.spi.plugin.Cursor;

/** Tells of other deployments' events, with no thread held and nothing polled. */
public interface DeploymentWatcher {
  /**
   * Calls the listener once there is a seal after the cursor, and perhaps again. Running the result
   * ends that.
   */
  Runnable watch(Cursor cursor, Runnable listener);
}
