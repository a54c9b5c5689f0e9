package dev.orrery.api;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** One deployment's use of another, which need not exist yet. */
public record Dependency(String consumerId, String producerId, Kind kind) {
  /** How the consumer uses the producer. */
  public enum Kind {
    /** One of its instances waits for the producer, or holds values of it. */
    PROXY,
    /** It made the producer, and will delete it. */
    CHILD,
    /** Its blueprint reads the producer with a function, and it has live instances. */
    FUNCTION;

    /** The name in output and in storage. */
    @JsonValue
    public String label() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}
