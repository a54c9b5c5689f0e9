package dev.orrery.spi.storage;

import java.util.List;
import java.util.function.Consumer;

/** Operations' and workflows' log lines. They are not events: a crash may lose the last few. */
public interface Logs {
  void append(List<LogLine> lines);

  /** Passes on one execution's lines in the order in which they were appended. */
  void read(String executionId, Consumer<LogLine> reader);
}
