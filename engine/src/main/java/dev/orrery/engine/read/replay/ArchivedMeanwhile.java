package dev.orrery.engine.read.replay;

import dev.orrery.api.Refusal;
import dev.orrery.spi.storage.History;
import java.util.function.Supplier;

/** Rows were freed under a reader, who may have missed some. */
public final class ArchivedMeanwhile extends Refusal {
  private static final int TRIES = 3;

  ArchivedMeanwhile() {
    super(Reason.UNAVAILABLE, "the history was archived while it was being read; try again");
  }

  /**
   * Reads the rows after a version of the deployment's own stream. Rows are freed in order, so none
   * was missed if the first is still there afterwards.
   */
  public static void guard(History history, String key, long version, Runnable reader) {
    try {
      reader.run();
    } catch (Refusal e) {
      if (e.reason() == Reason.DAMAGED) {
        check(history, key, version);
      }
      throw e;
    }
    check(history, key, version);
  }

  /** A gap that no archive explains is damage, which is the reader's to report. */
  static void check(History history, String key, long version) {
    if (history.next(key, version).filter(row -> row.sequence() > version + 1).isPresent()
        && HistoryStart.archiveOf(history, key)
            .filter(archive -> archive.sequence() > version)
            .isPresent()) {
      throw new ArchivedMeanwhile();
    }
  }

  static <T> T retrying(Supplier<T> reader) {
    for (int tries = 1; ; tries++) {
      try {
        return reader.get();
      } catch (ArchivedMeanwhile e) {
        if (tries == TRIES) {
          throw e;
        }
      }
    }
  }
}
