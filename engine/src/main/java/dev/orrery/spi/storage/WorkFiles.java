package dev.orrery.spi.storage;

import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The files of deployments' working folders. A folder has a revision, a record for each file, and
 * the parts of their content. Records and parts are encrypted, and their ids tell nothing.
 */
public interface WorkFiles {
  /**
   * Changes to one folder's records.
   *
   * @param parts those that the written records need
   */
  record Change(Map<String, byte[]> written, Set<String> removed, Set<String> parts) {
    public static final Change NONE = new Change(Map.of(), Set.of(), Set.of());
  }

  /** None if the folder was never stored. */
  Optional<String> revision(String folder);

  /** By id. */
  Map<String, byte[]> records(String folder);

  /**
   * Makes all of the change, durably.
   *
   * @return false, with no record changed, if the revision is not the expected one or a part is
   *     missing
   */
  boolean commit(String folder, Optional<String> expected, String revision, Change change);

  Set<String> partIds(String folder);

  Optional<byte[]> part(String folder, String id);

  /** Adds those that are not there. They become durable with the next commit. */
  void addParts(String folder, Map<String, byte[]> parts);

  /** Removes parts, for as long as the folder has this revision. */
  void removeParts(String folder, String revision, Set<String> ids);

  /** Removes all that a folder has. */
  void remove(String folder);
}
