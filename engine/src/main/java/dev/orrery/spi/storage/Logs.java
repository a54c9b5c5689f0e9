package dev.orrery.spi.storage;

import java.time.Instant;
import java.util.List;
import java.util.function.ObjLongConsumer;

/** Operations' and workflows' log lines. They are not events: a crash may lose the last few. */
public interface Logs {
  /** Stores each line after the journal's {@link #position}. */
  void append(List<LogLine> lines);

  /** The position of the journal's latest event, or 0. */
  long position();

  /** Passes on one execution's lines in their order, each with the position that it follows. */
  void read(String executionId, ObjLongConsumer<LogLine> reader);

  /** Removes the lines that were logged before this time. */
  void removeBefore(Instant time);
}
