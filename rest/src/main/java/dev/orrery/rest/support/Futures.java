package dev.orrery.rest.support;

import dev.orrery.api.Refusal;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ThreadFactory;

/** Waiting for the engine, on a thread that may. */
public final class Futures {
  private Futures() {}

  /** The result; a failure is thrown as itself. */
  public static <T> T await(CompletionStage<T> stage) {
    try {
      return stage.toCompletableFuture().join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  /** None if the engine has no such thing. */
  public static <T> Optional<T> find(CompletionStage<T> stage) {
    try {
      return Optional.of(await(stage));
    } catch (Refusal e) {
      if (e.reason() != Refusal.Reason.NOT_FOUND) {
        throw e;
      }
      return Optional.empty();
    }
  }

  /** Threads that do not keep the JVM from ending. */
  public static ThreadFactory daemons(String name) {
    return task -> {
      Thread thread = new Thread(task, "orrery-" + name);
      thread.setDaemon(true);
      return thread;
    };
  }
}
