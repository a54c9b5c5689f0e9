package dev.orrery.engine.read.replay;

import dev.orrery.spi.storage.History;
import dev.orrery.spi.storage.JournalRow;

/** A history in memory, which decodes each row only once, however many read it. */
public interface RememberingHistory extends History {
  /** What {@link JournalEntry#read} gives. */
  JournalEntry entryOf(JournalRow row);

  static JournalEntry entryIn(History history, JournalRow row) {
    return history instanceof RememberingHistory remembering
        ? remembering.entryOf(row)
        : JournalEntry.read(row);
  }
}
