package dev.orrery.engine.store.vault;

import dev.orrery.api.Refusal;
import dev.orrery.dsl.api.Secrecy;
import dev.orrery.dsl.api.value.Sensitives;
import dev.orrery.dsl.api.value.Value;
import dev.orrery.dsl.api.value.ValueJson;
import dev.orrery.engine.store.journal.StreamNames;
import dev.orrery.spi.storage.Recording;
import dev.orrery.spi.storage.Safe;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Encrypts and decrypts. A value names the data key that it is encrypted with, which is its
 * deployment's. A call may block, unless it is about a value with nothing sensitive in it.
 */
public final class Vault {
  private static final String SECRETS = "secrets";
  private static final String VALUE = "value";

  private final Safe safe;
  private final KeyRing keys;
  private final Secrecy names;
  private final boolean simulated;

  /**
   * Reads nothing yet.
   *
   * @param simulated whether what cannot be decrypted stays as it is, as in a copy of a real
   *     deployment
   */
  public Vault(Safe safe, MasterKeySource source, Pattern credentialNames, boolean simulated) {
    this.safe = safe;
    this.keys = new KeyRing(safe, source);
    this.names = Secrecy.keyless(credentialNames);
    this.simulated = simulated;
  }

  public Secrecy of(String deploymentId) {
    return new ComposedSecrecy(
        names::covers,
        this::decrypt,
        value -> encrypt(value, StreamNames.ofDeployment(deploymentId)));
  }

  /**
   * A key is read from the store once for a whole value, and no longer kept: a purge removes it.
   */
  private Value encrypt(Value value, String keyId) {
    Map<String, ValueCipher> read = new HashMap<>();
    return Sensitives.mapLeaves(
        value,
        leaf -> {
          if (!(leaf instanceof Value.Sensitive marked)) {
            return leaf;
          }
          ValueCipher cipher = read.computeIfAbsent(keyId, keys::findOrMake);
          byte[] clear = ValueCipher.bytes(ValueJson.write(marked.clear()));
          return new Value.Encrypted(keyId + ":" + cipher.encrypt(clear, VALUE));
        });
  }

  public Value decrypt(Value value) {
    Map<String, Optional<ValueCipher>> read = new HashMap<>();
    return Sensitives.mapLeaves(
        value, leaf -> leaf instanceof Value.Encrypted stored ? decrypted(stored, read) : leaf);
  }

  private Value decrypted(Value.Encrypted stored, Map<String, Optional<ValueCipher>> read) {
    String[] parts = stored.ciphertext().split(":", 2);
    Optional<Value> clear =
        read.computeIfAbsent(parts[0], keys::find)
            .flatMap(key -> key.decrypt(parts[parts.length - 1], VALUE))
            .map(json -> new Value.Sensitive(ValueJson.parse(text(json))));
    return simulated ? clear.orElse(stored) : clear.orElseThrow(() -> damaged("a sensitive value"));
  }

  public FileCipher forFiles(String deploymentId) {
    return new FileCipher(keys.findOrMake(StreamNames.ofDeployment(deploymentId)));
  }

  /** Refuses now what a wrong or missing master key would otherwise stop halfway. */
  public void requireKeyOf(String deploymentId) {
    var unused = keys.find(StreamNames.ofDeployment(deploymentId));
  }

  public Optional<String> secret(String name) {
    return safe.secret(name).map(stored -> decryptSecret(name, stored.encrypted()));
  }

  public String decryptSecret(String name, String encrypted) {
    return keys.findOrMake(SECRETS)
        .decrypt(encrypted, name)
        .map(Vault::text)
        .orElseThrow(() -> damaged("the secret '" + name + "'"));
  }

  public String encryptSecret(String name, String value) {
    return keys.findOrMake(SECRETS).encrypt(ValueCipher.bytes(value), name);
  }

  public void rotateKey(Recording recording) {
    keys.rotate(recording);
  }

  private static String text(byte[] bytes) {
    return new String(bytes, StandardCharsets.UTF_8);
  }

  static Refusal damaged(String what) {
    return new Refusal(
        Refusal.Reason.DAMAGED,
        what + " cannot be decrypted: it was changed, or is of another store");
  }

  /** Refuses a master key that is not the store's. A store that has none takes this one. */
  public void requireMasterKey() {
    keys.requireMaster();
  }
}
