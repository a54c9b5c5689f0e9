package dev.orrery.spi.storage;

import dev.orrery.api.Digest;
import java.util.Optional;

/** Content that never changes, by its digest: plans, schedules and blueprints' files. */
public interface Blobs {
  /** Stores the content, unless it is there already. */
  Digest put(byte[] content);

  Optional<byte[]> get(Digest digest);
}
