package dev.orrery.engine.operation;

import dev.orrery.api.LogLevel;
import dev.orrery.api.Refusal;
import dev.orrery.spi.storage.LogLine;
import dev.orrery.spi.storage.Logs;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Collects the log lines of all operations and workflows, and stores them in batches. */
public final class LogBuffer {
  private static final Logger LOG = LoggerFactory.getLogger(LogBuffer.class);
  private static final int LINE_LENGTH = 16_384;

  private final Logs logs;
  private final InstantSource clock;
  private final Executor soon;
  private final Consumer<LogLine> listener;
  private final Object storing = new Object();
  private List<LogLine> pending = new ArrayList<>();

  /**
   * Makes an empty one.
   *
   * @param soon runs a task that may block, after a pause in which a batch can gather
   * @param listener hears of each line at once
   */
  public LogBuffer(Logs logs, InstantSource clock, Executor soon, Consumer<LogLine> listener) {
    this.logs = logs;
    this.clock = clock;
    this.soon = soon;
    this.listener = listener;
  }

  Instant now() {
    return clock.instant();
  }

  static String cut(String message) {
    return message.length() > LINE_LENGTH ? message.substring(0, LINE_LENGTH) + " [cut]" : message;
  }

  /** Adds a line of a workflow's own. */
  public void add(String deploymentId, String executionId, LogLevel level, String message) {
    add(new LogLine(now(), deploymentId, executionId, Optional.empty(), level, cut(message)));
  }

  void add(LogLine line) {
    listener.accept(line);
    synchronized (this) {
      pending.add(line);
      if (pending.size() == 1) {
        soon.execute(this::flush);
      }
    }
  }

  /** Returns when every line so far is stored, or lost: work does not stop for its log. */
  public void flush() {
    synchronized (storing) {
      List<LogLine> batch = takePending();
      try {
        if (!batch.isEmpty()) {
          logs.append(batch);
        }
      } catch (Refusal e) {
        LOG.warn("{} log lines are lost: {}", batch.size(), e.getMessage());
      }
    }
  }

  private synchronized List<LogLine> takePending() {
    List<LogLine> batch = pending;
    pending = new ArrayList<>();
    return batch;
  }
}
