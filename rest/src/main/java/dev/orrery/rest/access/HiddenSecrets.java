package dev.orrery.rest.access;

import dev.orrery.api.Requester;
import dev.orrery.api.SecretInfo;
import dev.orrery.api.Secrets;
import dev.orrery.rest.support.Futures;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Lets only its creator and the admins read, change or delete a hidden secret. */
public record HiddenSecrets(Secrets all, AuthenticatedUser who) {
  /** Someone has asked for a hidden secret that is not theirs. */
  public static final class NotTheirs extends RuntimeException {
    private NotTheirs() {
      super("a hidden secret is only for its creator or an admin");
    }
  }

  public boolean isOpen(SecretInfo secret) {
    return !secret.hidden()
        || who.role() == Role.ADMIN
        || secret.createdBy().equals(Requester.named(who.name()).recordedName());
  }

  /** One that is missing is left to the engine, which knows a repeated deletion. */
  private CompletionStage<Void> requireOpen(String key) {
    return CompletableFuture.runAsync(
        () -> {
          if (!Futures.find(all.get(key)).map(this::isOpen).orElse(true)) {
            throw new NotTheirs();
          }
        },
        Runnable::run);
  }

  public CompletionStage<SecretInfo> update(String key, String value, boolean hidden) {
    return requireOpen(key).thenCompose(open -> all.update(key, value, hidden));
  }

  public CompletionStage<String> value(String key) {
    return requireOpen(key).thenCompose(open -> all.value(key));
  }

  public CompletionStage<Void> delete(String key) {
    return requireOpen(key).thenCompose(open -> all.delete(key));
  }

  public CompletionStage<Void> deleteUnused(String key) {
    return requireOpen(key).thenCompose(open -> all.deleteUnused(key));
  }
}
