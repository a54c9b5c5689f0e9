package dev.orrery.rest.access;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Credentials that were accepted, and may be revoked while a request still rests on them. */
public interface Login {
  AuthenticatedUser who();

  /** It may block. */
  boolean isStillValid();

  /** The same, for credentials whose check need hold no thread. */
  default CompletionStage<Boolean> whetherStillValid() {
    return CompletableFuture.supplyAsync(this::isStillValid, Runnable::run);
  }

  /** One that nothing revokes. */
  record Lasting(AuthenticatedUser who) implements Login {
    @Override
    public boolean isStillValid() {
      return true;
    }
  }
}
