package dev.orrery.plugins.ssh;

import java.io.IOException;

/** A host that does not let us in now, and may later. Nothing has run there. */
public final class HostUnreachable extends IOException {
  private final boolean answered;

  /**
   * @param answered whether it was the login that failed, and not the connection
   */
  HostUnreachable(String message, boolean answered) {
    super(message);
    this.answered = answered;
  }

  boolean answered() {
    return answered;
  }
}
