package dev.orrery.api.update;

import dev.orrery.api.ExecutionInfo;

/** How a failed update says that it went back. */
public final class Rollbacks {
  /** The end of its error. */
  public static final String DONE =
      "rolled back to the blueprint and inputs from before the update";

  /** What comes before the second failure in its error, if going back failed. */
  public static final String FAILED = "rolling back failed too: ";

  private Rollbacks() {}

  /** Whether this is an update that failed, and has restored what it had changed. */
  public static boolean wentBack(ExecutionInfo execution) {
    return execution
        .error()
        .filter(error -> error.endsWith("; " + DONE) && !error.contains(FAILED))
        .isPresent();
  }
}
