package dev.orrery.spi.storage;

import java.util.Optional;

/**
 * For each deployment, a state from which a replay can go on. It is only a cache of the journal: a
 * store may lose one, or keep an earlier one, and the engine checks what it gets back.
 */
public interface Snapshots {
  /** Replaces the snapshot of the deployment whose streams begin with {@code key}. */
  void put(String key, byte[] content);

  Optional<byte[]> get(String key);
}
