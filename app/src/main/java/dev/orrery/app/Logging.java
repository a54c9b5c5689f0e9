package dev.orrery.app;

import dev.orrery.app.console.Printable;
import dev.orrery.app.view.Fields;
import dev.orrery.dsl.api.value.ValueJson;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Optional;
import java.util.logging.ConsoleHandler;
import java.util.logging.Formatter;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.Stream;

/** The process's own log, on standard error. */
public final class Logging {
  /** A logger that nobody holds forgets its level. */
  private static final Logger OWN = Logger.getLogger("dev.orrery");

  /** How a line is written. */
  public enum Format {
    TEXT,
    JSON
  }

  private Logging() {}

  static void silence() {
    Logger.getLogger("").setLevel(Level.OFF);
  }

  public static void turnOn(Format format, boolean debug) {
    Logger root = Logger.getLogger("");
    Stream.of(root.getHandlers()).forEach(root::removeHandler);
    Handler handler = new ConsoleHandler();
    handler.setLevel(Level.ALL);
    handler.setFormatter(
        new Formatter() {
          @Override
          public String format(LogRecord line) {
            return (format == Format.JSON ? json(line) : text(line)) + "\n";
          }
        });
    root.addHandler(handler);
    root.setLevel(debug ? Level.INFO : Level.WARNING);
    OWN.setLevel(debug ? Level.FINE : Level.INFO);
  }

  private static String json(LogRecord line) {
    return ValueJson.write(
        new Fields()
            .time("time", line.getInstant())
            .text("level", levelOf(line))
            .text("logger", Optional.ofNullable(line.getLoggerName()))
            .text("message", Optional.ofNullable(line.getMessage()))
            .text("stack_trace", traceOf(line))
            .build());
  }

  private static String text(LogRecord line) {
    return "%s %s: %s%s"
        .formatted(
            Fields.timeOf(line.getInstant()),
            levelOf(line),
            Printable.line(String.valueOf(line.getMessage())),
            traceOf(line).map(trace -> "\n" + trace).orElse(""));
  }

  private static String levelOf(LogRecord line) {
    int level = line.getLevel().intValue();
    return level >= Level.SEVERE.intValue()
        ? "error"
        : level >= Level.WARNING.intValue()
            ? "warning"
            : level >= Level.INFO.intValue() ? "info" : "debug";
  }

  private static Optional<String> traceOf(LogRecord line) {
    return Optional.ofNullable(line.getThrown())
        .map(
            thrown -> {
              StringWriter trace = new StringWriter();
              thrown.printStackTrace(new PrintWriter(trace));
              return trace.toString().stripTrailing();
            });
  }
}
