package dev.orrery.api.update;

import java.util.List;
import java.util.Optional;

/**
 * Where a node instance stands among its deployment's revisions.
 *
 * @param number of the revision that it runs as; absent while it is not installed
 * @param staleBecause why the next update has work to do on it, for people
 * @param changedSecrets the secrets that have got other values since it was made with them
 */
public record InstanceRevision(
    Optional<Integer> number, Optional<String> staleBecause, List<String> changedSecrets) {
  /** Of an instance that is not installed. */
  public static final InstanceRevision NONE =
      new InstanceRevision(Optional.empty(), Optional.empty(), List.of());

  public InstanceRevision {
    changedSecrets = List.copyOf(changedSecrets);
  }

  public boolean isStale() {
    return staleBecause.isPresent();
  }
}
