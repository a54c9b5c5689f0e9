package dev.orrery.api.update;

import java.util.List;

/**
 * A file of the blueprint that comes, goes, or has other contents.
 *
 * @param runBy the nodes with an operation that runs it as its script
 */
public record FileChange(ChangeKind kind, String path, List<String> runBy) {

  public FileChange {
    runBy = List.copyOf(runBy);
  }
}
