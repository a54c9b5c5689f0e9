package dev.orrery.spi.storage;

import dev.orrery.api.Digest;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Removes {@link Blobs} in two steps. Content is released when one of its users goes, and can still
 * be read. It is removed once the engine has found that it has no other. {@link Blobs#put} cancels
 * a release.
 */
public interface BlobRemoval {
  /**
   * Content that may have no user left.
   *
   * @param owner the key of the only deployment that can name it
   */
  record Released(Digest digest, Optional<String> owner, Instant at) {}

  /** Replaces any earlier release of that content. */
  void release(Collection<Digest> content, Optional<String> owner, Instant now);

  List<Released> released();

  /** Forgets these releases, but not later ones of the same content. */
  void keep(List<Released> content);

  /** Removes each content, unless it was stored or released again since. */
  void remove(List<Released> content);

  /** Passes on the key of each deployment that has a history, deleted ones too. */
  void readDeploymentKeys(Consumer<String> reader);

  /** Whether other processes may be using the store. */
  boolean isShared();
}
