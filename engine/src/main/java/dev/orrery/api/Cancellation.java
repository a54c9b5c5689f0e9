package dev.orrery.api;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** How firmly an execution is ended. Each kind does all that those before it do. */
public enum Cancellation {
  /** No new operation starts, and running ones are left to end. */
  CANCEL,
  /** The workflow's own code is not waited for. */
  FORCE,
  /** Running operations are ended: a script gets SIGTERM, and SIGKILL five seconds later. */
  KILL;

  /** The name in output and in the journal. */
  @JsonValue
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
