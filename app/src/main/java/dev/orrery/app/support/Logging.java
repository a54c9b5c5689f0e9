package dev.orrery.app.support;

import dev.orrery.api.Refusal;
import dev.orrery.app.terminal.PrintableText;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.rest.view.FieldTable;
import dev.orrery.rest.view.JsonBuilder;
import java.util.Optional;
import java.util.logging.ConsoleHandler;
import java.util.logging.Formatter;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** The process's own log, on standard error. */
public final class Logging {
  /** A logger that nobody holds forgets its level. */
  private static final Logger OWN = Logger.getLogger("dev.orrery");

  /** Whatever goes wrong with a connection is in its operation's outcome. */
  private static final Logger SSH = Logger.getLogger("org.apache.sshd");

  /** How a line is written. */
  public enum Format {
    TEXT,
    JSON
  }

  private Logging() {}

  public static void silence() {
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
            return render(line, format, debug) + "\n";
          }
        });
    root.addHandler(handler);
    root.setLevel(debug ? Level.INFO : Level.WARNING);
    SSH.setLevel(debug ? Level.INFO : Level.OFF);
    OWN.setLevel(debug ? Level.FINE : Level.INFO);
  }

  /** A refusal explains itself, and while a database is away every actor meets one. */
  static String render(LogRecord line, Format format, boolean debug) {
    Optional<String> reason =
        Optional.ofNullable(ExceptionUtils.throwableOfType(line.getThrown(), Refusal.class))
            .map(Throwable::getMessage);
    String said = String.valueOf(line.getMessage());
    String message =
        said + reason.filter(why -> !said.contains(why)).map(why -> ": " + why).orElse("");
    Optional<String> trace = debug || reason.isEmpty() ? traceOf(line) : Optional.empty();
    return format == Format.JSON ? json(line, message, trace) : text(line, message, trace);
  }

  private static String json(LogRecord line, String message, Optional<String> trace) {
    return ValueJson.write(
        new JsonBuilder()
            .time("time", line.getInstant())
            .text("level", levelOf(line))
            .text("logger", Optional.ofNullable(line.getLoggerName()))
            .text("message", message)
            .text("stack_trace", trace)
            .build());
  }

  private static String text(LogRecord line, String message, Optional<String> trace) {
    return "%s %s: %s%s"
        .formatted(
            FieldTable.timeOf(line.getInstant()),
            levelOf(line),
            PrintableText.line(message),
            trace.map(lines -> "\n" + lines).orElse(""));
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
        .map(ExceptionUtils::getStackTrace)
        .map(String::stripTrailing);
  }
}
