package dev.orrery.spi.storage;

import dev.orrery.api.audit.Act;
import java.util.List;
import java.util.Optional;

/** The whole journal in order of position: the events of all deployments, and the acts. */
public interface Journal {
  /**
   * A position up to which no row can still appear or be lost. It covers every write that was
   * acknowledged before the call, so it waits for commits that are under way.
   */
  long safePosition();

  /** The next rows after one position, up to and including another. It is empty only at the end. */
  List<JournalRow> rows(long after, long upTo);

  /** The same, but it may leave out the rows of node instances, which are most. */
  default List<JournalRow> rowsOfDeployments(long after, long upTo) {
    return rows(after, upTo);
  }

  /** A deployment's last row of one type before a position, in any of its streams. */
  Optional<JournalRow> lastBefore(long position, String key, String type);

  /** A deployment's first row. */
  Optional<JournalRow> firstOf(String key);

  /** The next seals that purges and archives have removed, paged as {@link #rows} are. */
  List<SealDigest> removedSeals(long after, long upTo);

  /** The same journal, which also gives a row that does not fit the store's own checksum. */
  Journal unchecked();

  /** Durably appends an act that changes nothing else, such as a reading. */
  void append(Act act);
}
