package dev.orrery.engine.store.vault;

import dev.orrery.api.Refusal;
import dev.orrery.spi.storage.Recording;
import dev.orrery.spi.storage.Safe;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The data keys, which the store holds wrapped by the master key. Nothing is read until one is
 * needed, and then it may block.
 */
final class KeyRing {
  /**
   * The first key that is stored. It encrypts nothing, and shows whether a master key is the right
   * one.
   */
  private static final String CHECK_KEY = "witness";

  private final Safe safe;
  private final MasterKeySource source;
  private final Map<String, ValueCipher> unwrapped = new ConcurrentHashMap<>();
  private byte @Nullable [] master;

  KeyRing(Safe safe, MasterKeySource source) {
    this.safe = safe;
    this.source = source;
  }

  static Refusal locked(String why) {
    return new Refusal(Refusal.Reason.LOCKED, why);
  }

  /** The store is asked each time, since a purge on any node removes a key. */
  Optional<ValueCipher> find(String id) {
    return safe.key(id).map(wrapped -> unwrap(id, wrapped));
  }

  ValueCipher findOrMake(String id) {
    return find(id).orElseGet(() -> make(id));
  }

  private synchronized ValueCipher make(String id) {
    // Another process may have rotated the master key since it was read.
    master = null;
    return unwrap(id, safe.addKey(id, new ValueCipher(master()).encrypt(source.newKey(), id)));
  }

  private synchronized ValueCipher unwrap(String id, String wrapped) {
    return unwrapped.computeIfAbsent(
        id + " " + wrapped, any -> new ValueCipher(open(new ValueCipher(master()), id, wrapped)));
  }

  private static byte[] open(ValueCipher wrapper, String id, String wrapped) {
    String changed = "the stored data key " + id + " was changed; restore a backup to a new store";
    return wrapper
        .decrypt(wrapped, id)
        .orElseThrow(() -> new Refusal(Refusal.Reason.DAMAGED, changed));
  }

  private byte[] master() {
    if (master == null) {
      String checkKey = safe.key(CHECK_KEY).orElseGet(this::begin);
      List<byte[]> candidates = source.read();
      String problem = candidates.isEmpty() ? "is missing or empty" : "holds the wrong key";
      String why =
          "this store's secrets and sensitive values need the key that they were stored with";
      master =
          candidates.stream()
              .filter(key -> new ValueCipher(key).decrypt(checkKey, CHECK_KEY).isPresent())
              .findFirst()
              .orElseThrow(() -> locked("%s %s: %s".formatted(source.name(), problem, why)));
    }
    return master;
  }

  /** A key is made only for a store that never had one. */
  private String begin() {
    if (source.read().isEmpty()) {
      source.create(source.newKey());
    }
    return safe.addKey(
        CHECK_KEY, new ValueCipher(source.read().get(0)).encrypt(source.newKey(), CHECK_KEY));
  }

  /**
   * The new key is stored first, so a crash at any point leaves one that fits. The old keys stay,
   * for earlier backups and for other stores.
   */
  synchronized void rotate(Recording recording) {
    byte[] old = master();
    byte[] fresh = source.newKey();
    ValueCipher from = new ValueCipher(old);
    ValueCipher to = new ValueCipher(fresh);
    source.add(fresh);
    // A write that fails may have committed all the same.
    master = null;
    safe.with(recording).rewrapKeys((id, wrapped) -> to.encrypt(open(from, id, wrapped), id));
  }

  synchronized void requireMaster() {
    var unused = master();
  }
}
