package dev.orrery.engine.service;

import dev.orrery.api.Caller;
import dev.orrery.api.Refusal;
import dev.orrery.api.SecretInfo;
import dev.orrery.api.SecretUser;
import dev.orrery.api.Secrets;
import dev.orrery.api.audit.Act;
import dev.orrery.engine.composition.SecretChangeNotifier;
import dev.orrery.engine.execution.RestAccess;
import dev.orrery.engine.revision.SecretUsage;
import dev.orrery.engine.runtime.DeploymentClient;
import dev.orrery.engine.store.vault.Vault;
import dev.orrery.engine.workflow.WorkflowParameters;
import dev.orrery.spi.storage.Receipt;
import dev.orrery.spi.storage.Recorder;
import dev.orrery.spi.storage.Recording;
import dev.orrery.spi.storage.Safe;
import dev.orrery.spi.storage.Storage;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionStage;
import java.util.function.BiConsumer;

/** Checks and encrypts secrets. */
public record LocalSecrets(
    DeploymentClient client,
    Storage storage,
    Vault vault,
    SecretChangeNotifier followers,
    SecretUsage usage,
    RestAccess rest,
    Recorder recorder,
    boolean isPerson)
    implements Secrets {
  private static final int LONGEST_VALUE = 1 << 20;

  @Override
  public CompletionStage<SecretInfo> create(
      String key, String value, boolean hidden, String requestedBy) {
    return client.call(
        () -> {
          IdRules.check("secret", key);
          Act act = recorder.named(requestedBy).act(Act.Subject.SECRET, Act.Action.CREATED, key);
          return store(
              encrypted(new SecretInfo(key, hidden, requestedBy, act.at(), act.at()), value),
              act,
              (safe, secret) -> {
                if (!safe.addSecret(secret)) {
                  throw new Refusal(
                      Refusal.Reason.ALREADY_EXISTS,
                      "the secret '%s' exists already".formatted(key));
                }
              });
        });
  }

  @Override
  public CompletionStage<SecretInfo> update(String key, String value, boolean hidden) {
    return client.call(
        () -> {
          SecretInfo was = require(key);
          Act act = recorder.act(Act.Subject.SECRET, Act.Action.UPDATED, key);
          var info = new SecretInfo(key, hidden, was.createdBy(), was.createdAt(), act.at());
          return store(encrypted(info, value), act, this::replace);
        });
  }

  private void replace(Safe safe, Safe.Secret secret) {
    String key = secret.info().key();
    if (safe.secret(key).map(Safe.Secret::encrypted).equals(Optional.of(secret.encrypted()))) {
      safe.putSecret(secret);
    } else {
      usage.around(key, writersOf(key), () -> safe.putSecret(secret));
    }
  }

  private Set<Caller> writersOf(String key) {
    return isPerson
        ? Set.of()
        : Caller.named(recorder.by().name()).map(Set::of).orElseGet(() -> rest.writersOf(key));
  }

  /** A repeat of "create or update" comes as an update, so the receipt does not tell them apart. */
  private SecretInfo store(Safe.Secret secret, Act act, BiConsumer<Safe, Safe.Secret> write) {
    Receipt receipt =
        recorder.receipt(
            act.subject(), act.id(), () -> List.of(secret.encrypted(), secret.info().hidden()));
    if (receipt.isRepeat()) {
      return require(act.id());
    }
    followers.around(act.id(), () -> write.accept(storage.safe().with(receipt.with(act)), secret));
    return secret.info();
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
    return client.call(
        () -> {
          String value = vault.secret(key).orElseThrow(() -> missing(key));
          recordReading(key);
          return value;
        });
  }

  /** Comes before the value is given out. It blocks. */
  void recordReading(String key) {
    if (isPerson) {
      Act reading = recorder.act(Act.Subject.SECRET, Act.Action.READ, key);
      storage.journal().ifPresent(journal -> journal.append(reading));
    }
  }

  @Override
  public CompletionStage<List<SecretInfo>> list() {
    return client.call(() -> storage.safe().secrets().stream().map(Safe.Secret::info).toList());
  }

  @Override
  public CompletionStage<List<SecretUser>> users(String key) {
    return client.call(() -> usage.usersOf(require(key).key()));
  }

  @Override
  public CompletionStage<Void> delete(String key) {
    return delete(key, true);
  }

  @Override
  public CompletionStage<Void> deleteUnused(String key) {
    return delete(key, false);
  }

  private CompletionStage<Void> delete(String key, boolean force) {
    Act act = recorder.act(Act.Subject.SECRET, Act.Action.DELETED, key);
    return client.run(() -> recorder.once(act, recording -> remove(key, force, recording)));
  }

  private void remove(String key, boolean force, Recording recording) {
    Runnable removal =
        () -> {
          if (!storage.safe().with(recording).removeSecret(key)) {
            throw missing(key);
          }
        };
    List<SecretUser> users = usage.usersOf(require(key).key());
    if (users.isEmpty()) {
      removal.run();
    } else if (force) {
      // It may be created again, with another value.
      usage.around(key, writersOf(key), removal);
    } else {
      throw Refusal.conflict(
          "the secret '%s' is used by %s. To delete it anyway, force"
              .formatted(
                  key,
                  WorkflowParameters.listed(users.stream().map(SecretUser::describe).toList())));
    }
  }

  @Override
  public CompletionStage<Void> rotateKey() {
    return client.run(
        () -> {
          // Other nodes would be left with the old key.
          storage.claim(false);
          recorder.once(
              recorder.act(Act.Subject.MASTER_KEY, Act.Action.ROTATED, ""), vault::rotateKey);
        });
  }

  private SecretInfo require(String key) {
    return storage.safe().secret(key).orElseThrow(() -> missing(key)).info();
  }

  private static Refusal missing(String key) {
    return Refusal.notFound("there is no secret '%s'".formatted(key));
  }
}
