package dev.orrery.engine.simulation;

import dev.orrery.spi.storage.Safe;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BinaryOperator;

/** The keys and secrets of a {@link MemoryStorage}. */
final class MemorySafe implements Safe {
  private final Map<String, String> keys = new TreeMap<>();
  private final Map<String, Secret> secrets = new TreeMap<>();

  void copyFrom(MemorySafe other) {
    keys.putAll(other.keys);
    secrets.putAll(other.secrets);
  }

  void removeKey(String id) {
    keys.remove(id);
  }

  @Override
  public Optional<String> key(String id) {
    return Optional.ofNullable(keys.get(id));
  }

  @Override
  public String addKey(String id, String wrapped) {
    return keys.merge(id, wrapped, (first, later) -> first);
  }

  @Override
  public void rewrapKeys(BinaryOperator<String> rewrap) {
    keys.replaceAll(rewrap);
  }

  @Override
  public boolean addSecret(Secret secret) {
    return secrets.putIfAbsent(secret.info().key(), secret) == null;
  }

  @Override
  public void putSecret(Secret secret) {
    secrets.put(secret.info().key(), secret);
  }

  @Override
  public boolean removeSecret(String key) {
    return secrets.remove(key) != null;
  }

  @Override
  public Optional<Secret> secret(String key) {
    return Optional.ofNullable(secrets.get(key));
  }

  @Override
  public List<Secret> secrets() {
    return List.copyOf(secrets.values());
  }

  @Override
  public Optional<Path> usualKeyFile() {
    return Optional.empty();
  }
}
