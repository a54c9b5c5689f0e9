package dev.orrery.engine.service;

import dev.orrery.api.Refusal;
import dev.orrery.api.SecretInfo;
import dev.orrery.api.Secrets;
import dev.orrery.engine.composition.SecretChangeNotifier;
import dev.orrery.engine.runtime.DeploymentClient;
import dev.orrery.engine.store.vault.Vault;
import dev.orrery.spi.storage.Safe;
import dev.orrery.spi.storage.Storage;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.CompletionStage;

/** Checks and encrypts secrets. */
public record LocalSecrets(
    DeploymentClient client,
    Storage storage,
    Vault vault,
    SecretChangeNotifier followers,
    InstantSource clock)
    implements Secrets {
  private static final int LONGEST_VALUE = 1 << 20;

  @Override
  public CompletionStage<SecretInfo> create(
      String key, String value, boolean hidden, String requestedBy) {
    return client.call(
        () -> {
          IdRules.check("secret", key);
          Instant now = clock.instant();
          SecretInfo info = new SecretInfo(key, hidden, requestedBy, now, now);
          Safe.Secret secret = encrypted(info, value);
          followers.around(
              key,
              () -> {
                if (!storage.safe().addSecret(secret)) {
                  throw new Refusal(
                      Refusal.Reason.ALREADY_EXISTS,
                      "the secret '%s' exists already".formatted(key));
                }
              });
          return info;
        });
  }

  @Override
  public CompletionStage<SecretInfo> update(String key, String value, boolean hidden) {
    return client.call(
        () -> {
          SecretInfo was = require(key);
          var info = new SecretInfo(key, hidden, was.createdBy(), was.createdAt(), clock.instant());
          Safe.Secret secret = encrypted(info, value);
          followers.around(key, () -> storage.safe().putSecret(secret));
          return info;
        });
  }

  private Safe.Secret encrypted(SecretInfo info, String value) {
    if (value.length() > LONGEST_VALUE) {
      throw Refusal.invalid("a secret may have at most %d characters".formatted(LONGEST_VALUE));
    }
    return new Safe.Secret(info, vault.encryptSecret(info.key(), value));
  }

  @Override
  public CompletionStage<SecretInfo> get(String key) {
    return client.call(() -> require(key));
  }

  @Override
  public CompletionStage<String> value(String key) {
    return client.call(() -> vault.secret(key).orElseThrow(() -> missing(key)));
  }

  @Override
  public CompletionStage<List<SecretInfo>> list() {
    return client.call(() -> storage.safe().secrets().stream().map(Safe.Secret::info).toList());
  }

  @Override
  public CompletionStage<Void> delete(String key) {
    return client.run(
        () -> {
          if (!storage.safe().removeSecret(key)) {
            throw missing(key);
          }
        });
  }

  @Override
  public CompletionStage<Void> rotateKey() {
    return client.run(
        () -> {
          // Other nodes would be left with the old key.
          storage.claim(false);
          vault.rotateKey();
        });
  }

  private SecretInfo require(String key) {
    return storage.safe().secret(key).orElseThrow(() -> missing(key)).info();
  }

  private static Refusal missing(String key) {
    return Refusal.notFound("there is no secret '%s'".formatted(key));
  }
}
