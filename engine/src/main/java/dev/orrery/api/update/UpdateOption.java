package dev.orrery.api.update;

import java.util.Locale;

/** The switches of an update. Each is a parameter of the {@code update} workflow. */
public enum UpdateOption {
  /** Added instances are not installed, and added relationships are not established. */
  SKIP_INSTALL,
  /** Removed instances and relationships are forgotten without being taken down. */
  SKIP_UNINSTALL,
  /** Only the instances that are named for it are reinstalled. */
  SKIP_REINSTALL,
  /** No {@code check_drift} runs, and every changed instance counts as drifted. */
  SKIP_DRIFT_CHECK,
  /** No {@code check_status} or {@code heal} runs, before an update in place or after a batch. */
  SKIP_HEAL,
  /** Changed instances are reinstalled even if they could be updated in place. */
  FORCE_REINSTALL,
  /** An uninstall goes on after an operation has failed. */
  IGNORE_FAILURE,
  /** If the update fails, the same execution goes back to the plan, inputs and files it found. */
  ROLLBACK_ON_FAILURE;

  /** The name of the workflow's parameter. */
  public String parameter() {
    return name().toLowerCase(Locale.ROOT);
  }
}
