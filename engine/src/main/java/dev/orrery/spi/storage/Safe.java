package dev.orrery.spi.storage;

import dev.orrery.api.SecretInfo;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;

/** Wrapped data keys and secrets. All that it is given is encrypted, and every write is durable. */
public interface Safe {
  /** A secret with its encrypted value. */
  record Secret(SecretInfo info, String encrypted) {}

  Optional<String> key(String id);

  /** Stores the key unless its id is taken, and returns the one that is stored. */
  String addKey(String id, String wrapped);

  /** Replaces every key by what the function makes of its id and itself: all of them, or none. */
  void rewrapKeys(BinaryOperator<String> rewrap);

  /** Returns false if its key is taken. */
  boolean addSecret(Secret secret);

  void putSecret(Secret secret);

  /** Returns false if there was none. */
  boolean removeSecret(String key);

  Optional<Secret> secret(String key);

  /** In order of key. */
  List<Secret> secrets();

  /**
   * Where the master key is kept unless the engine is told otherwise, if the store has such a
   * place.
   */
  Optional<Path> usualKeyFile();

  /**
   * The same safe, whose changes of secrets and rewrapping of keys also store this, in a store that
   * has a {@link Journal}.
   */
  default Safe with(Recording recording) {
    return this;
  }
}
