package dev.orrery.engine.instance.state;

import dev.orrery.api.LogLevel;

/** How an event reads in a list of events. */
public record EventMessage(LogLevel level, String text) {
  /** What only someone who looks into the engine's workings needs. */
  public static EventMessage debug(String text) {
    return new EventMessage(LogLevel.DEBUG, text);
  }

  public static EventMessage info(String text) {
    return new EventMessage(LogLevel.INFO, text);
  }

  public static EventMessage warning(String text) {
    return new EventMessage(LogLevel.WARNING, text);
  }

  public static EventMessage error(String text) {
    return new EventMessage(LogLevel.ERROR, text);
  }
}
