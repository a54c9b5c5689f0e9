package dev.orrery.app.access;

import dev.orrery.api.SecretInfo;
import dev.orrery.api.Secrets;
import java.util.List;
import java.util.concurrent.CompletionStage;

/** The secrets as one person may use them: a hidden one is its creator's, and the admins'. */
public record HiddenSecrets(Secrets all, AuthenticatedUser who) implements Secrets {
  /** Someone has asked for a hidden secret that is not theirs. */
  public static final class NotTheirs extends RuntimeException {
    private NotTheirs() {
      super("a hidden secret is only for its creator or an admin");
    }
  }

  public boolean isOpen(SecretInfo secret) {
    return !secret.hidden() || who.role() == Role.ADMIN || secret.createdBy().equals(who.name());
  }

  private CompletionStage<Void> requireOpen(String key) {
    return all.get(key)
        .thenAccept(
            secret -> {
              if (!isOpen(secret)) {
                throw new NotTheirs();
              }
            });
  }

  @Override
  public CompletionStage<SecretInfo> create(
      String key, String value, boolean hidden, String requestedBy) {
    return all.create(key, value, hidden, requestedBy);
  }

  @Override
  public CompletionStage<SecretInfo> update(String key, String value, boolean hidden) {
    return requireOpen(key).thenCompose(open -> all.update(key, value, hidden));
  }

  @Override
  public CompletionStage<SecretInfo> get(String key) {
    return all.get(key);
  }

  @Override
  public CompletionStage<String> value(String key) {
    return requireOpen(key).thenCompose(open -> all.value(key));
  }

  @Override
  public CompletionStage<List<SecretInfo>> list() {
    return all.list();
  }

  @Override
  public CompletionStage<Void> delete(String key) {
    return requireOpen(key).thenCompose(open -> all.delete(key));
  }

  @Override
  public CompletionStage<Void> rotateKey() {
    return all.rotateKey();
  }
}
