package dev.orrery.api;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** Where a deployment is in its life, as of the end of its last execution. */
public enum DeploymentState {
  /** It was never created. */
  UNINITIALIZED,
  /** It exists, and has never been wholly installed. Some of it may be up. */
  CREATED,
  /** Every instance is started. */
  STARTED,
  /**
   * It was started, and some or all of it has been taken down since. {@link DeploymentHealth} tells
   * which.
   */
  STOPPED,
  /** Only its history is left. */
  DELETED;

  /** The name in output and in storage. */
  @JsonValue
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
