package dev.orrery.engine.simulation;

import dev.orrery.spi.storage.Snapshots;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Snapshots in memory, for one thread. */
final class MemorySnapshots implements Snapshots {
  private final Map<String, byte[]> byKey = new HashMap<>();

  void putAll(MemorySnapshots others) {
    byKey.putAll(others.byKey);
  }

  @Override
  public void put(String key, byte[] content) {
    byKey.put(key, content.clone());
  }

  @Override
  public Optional<byte[]> get(String key) {
    return Optional.ofNullable(byKey.get(key)).map(byte[]::clone);
  }
}
