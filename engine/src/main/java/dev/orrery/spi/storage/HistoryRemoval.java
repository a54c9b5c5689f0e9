package dev.orrery.spi.storage;

import java.util.Collection;

/** Removes what an archive has taken over. A crash may leave either call half done. */
public interface HistoryRemoval {
  void removeLogs(Collection<String> executionIds);

  /**
   * Removes a deployment's rows up to and including a position. They go in order of position, so
   * that a reader who still finds one row has missed none after it.
   */
  void removeRows(String key, long upToPosition);
}
