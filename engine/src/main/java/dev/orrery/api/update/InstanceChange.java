package dev.orrery.api.update;

import java.util.Locale;

/**
 * What an update does with one node instance.
 *
 * @param instance its id; {@code node#index} for one that is added, and so has no id yet
 * @param reason why, for people
 */
public record InstanceChange(String instance, String nodeId, Treatment treatment, String reason) {

  /** What is done. */
  public enum Treatment {
    /** It is installed: it is new, or an earlier update did not get to the end of it. */
    INSTALL,
    /** It is new, and stays uninitialized. */
    ADD,
    /** It is updated in place, and reinstalled if that fails. */
    UPDATE,
    /** Its {@code check_drift} decides whether it is updated or reinstalled. */
    CHECK_DRIFT,
    /** It is uninstalled and installed again, under the same id. */
    REINSTALL,
    /** It gets its new definition, and nothing runs. */
    REDEFINE,
    /** It is uninstalled and removed. */
    UNINSTALL,
    /** It is removed, and nothing runs. */
    FORGET;

    /** The name in output. */
    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
