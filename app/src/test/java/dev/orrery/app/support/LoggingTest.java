package dev.orrery.app.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.orrery.api.Refusal;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import org.junit.jupiter.api.Test;

class LoggingTest {
  private static String logged(Throwable cause, boolean debug) {
    LogRecord line = new LogRecord(Level.SEVERE, "a write failed");
    line.setThrown(new IllegalStateException(cause));
    return Logging.render(line, Logging.Format.TEXT, debug);
  }

  @Test
  void onlyASurpriseHasAStackTraceUnlessOneIsAskedFor() {
    Refusal away = new Refusal(Refusal.Reason.UNAVAILABLE, "the database is away");

    assertThat(logged(away, false)).endsWith("error: a write failed: the database is away");
    assertThat(logged(away, true)).contains("\tat ");
    assertThat(logged(new ArithmeticException(), false)).contains("\tat ");
  }
}
