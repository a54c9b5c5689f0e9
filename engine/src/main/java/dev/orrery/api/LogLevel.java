package dev.orrery.api;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** How much a log line or an event matters. */
public enum LogLevel {
  DEBUG,
  INFO,
  WARNING,
  ERROR;

  /** The name in output and in storage. */
  @JsonValue
  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }
}
