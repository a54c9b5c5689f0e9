package dev.orrery.engine.instance.state;

import dev.orrery.api.LogLevel;
import java.util.Optional;

/**
 * How an event reads in a list of events.
 *
 * @param error the cause of the failure that the text reports
 */
public record EventMessage(LogLevel level, String text, Optional<String> error) {
  /** What only someone who looks into the engine's workings needs. */
  public static EventMessage debug(String text) {
    return new EventMessage(LogLevel.DEBUG, text, Optional.empty());
  }

  public static EventMessage info(String text) {
    return new EventMessage(LogLevel.INFO, text, Optional.empty());
  }

  public static EventMessage warning(String text) {
    return new EventMessage(LogLevel.WARNING, text, Optional.empty());
  }

  public static EventMessage failure(String what, String error) {
    return new EventMessage(LogLevel.ERROR, what + ": " + error, Optional.of(error));
  }
}
