package dev.orrery.api;

import java.util.List;
import java.util.concurrent.CompletionStage;

/** The texts that blueprints read with {@code get_secret}. They are stored encrypted. */
public interface Secrets {
  /** Refused if the key is taken. */
  CompletionStage<SecretInfo> create(
      String key, String value, boolean hidden, @RequestedBy String requestedBy);

  /**
   * Operations that start from now on get the new value. The instances that were made with another
   * are stale, and the next update of their deployment acts on them.
   */
  CompletionStage<SecretInfo> update(String key, String value, boolean hidden);

  CompletionStage<SecretInfo> get(String key);

  /** In clear. */
  CompletionStage<String> value(String key);

  /** In order of key. */
  CompletionStage<List<SecretInfo>> list();

  /** The deployments that read it, in order of id. */
  default CompletionStage<List<SecretUser>> users(String key) {
    throw new UnsupportedOperationException("this engine does not know a secret's users");
  }

  /** Deletes it, whoever uses it. */
  CompletionStage<Void> delete(String key);

  /** The same, but refused while it has {@linkplain #users users}. */
  default CompletionStage<Void> deleteUnused(String key) {
    throw new UnsupportedOperationException("this engine does not know a secret's users");
  }

  /**
   * Puts a new master key in the key file. The old one then opens nothing in this store, and stays
   * in the file for earlier backups and other stores. No event changes.
   */
  CompletionStage<Void> rotateKey();
}
