package dev.orrery.api;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** An end of a relationship. */
public enum Side {
  SOURCE,
  TARGET;

  /** The name in output and in the journal. */
  @JsonValue
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
