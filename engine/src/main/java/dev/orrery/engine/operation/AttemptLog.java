package dev.orrery.engine.operation;

import dev.orrery.api.LogLevel;
import dev.orrery.api.OperationRef;
import dev.orrery.spi.storage.LogLine;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;

/** One attempt's log. Past its cap it keeps only the last lines, which tell why it failed. */
final class AttemptLog {
  private static final int FIRST_LINES = 10_000;
  private static final int LAST_LINES = 100;

  private final LogBuffer book;
  private final PhaseContext context;
  private final OperationRef operation;
  private final Deque<LogLine> last = new ArrayDeque<>();
  private long count;
  private boolean closed;

  AttemptLog(LogBuffer book, PhaseContext context, OperationRef operation) {
    this.book = book;
    this.context = context;
    this.operation = operation;
  }

  synchronized void add(LogLevel level, String message) {
    if (closed) {
      return;
    }
    LogLine line = line(book.now(), level, message);
    if (++count <= FIRST_LINES) {
      book.add(line);
      return;
    }
    last.addLast(line);
    if (last.size() > LAST_LINES) {
      last.removeFirst();
    }
  }

  /** Closes it and stores its lines, so that they stand before the attempt's outcome. */
  void store() {
    if (close()) {
      book.flush();
    }
  }

  /** Says whether it had any line. */
  synchronized boolean close() {
    if (closed) {
      return false;
    }
    closed = true;
    long dropped = count - FIRST_LINES - LAST_LINES;
    if (dropped > 0) {
      book.add(line(last.getFirst().time(), LogLevel.WARNING, "[" + dropped + " lines left out]"));
    }
    last.forEach(book::add);
    return count > 0;
  }

  private LogLine line(Instant time, LogLevel level, String message) {
    return new LogLine(
        time,
        context.deploymentId(),
        context.executionId(),
        Optional.of(operation),
        level,
        message);
  }
}
